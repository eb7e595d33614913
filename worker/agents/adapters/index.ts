import type { Adapter } from "@/worker/agents/external/adapter";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { agno, miniSweAgent, openHands, smolagents } from "./python";

export const ADAPTERS: Adapter[] = [miniSweAgent, smolagents, openHands, agno, claudeCode, codex];
