#!/usr/bin/env node
import path from "node:path";
import { register } from "tsx/esm/api";

const root = path.resolve(import.meta.dirname, "..");
process.env.FAULTLINE_ROOT = root;

register({ tsconfig: path.join(root, "tsconfig.json") });
await import("../cli/main.ts");
