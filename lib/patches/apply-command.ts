import { isUtf8 } from "node:buffer";

/** A baseline's step that applies a patch. It stays readable on the trial's page, where its bytes allow that. */
export function applyCommand(patch: Buffer): string {
  const apply = "git apply --whitespace=nowarn";
  const text = patch.toString();
  if (!isUtf8(patch) || text.includes("\0") || /^END_OF_PATCH$/m.test(text)) {
    return `base64 -d <<'END_OF_PATCH' | ${apply}\n${patch.toString("base64")}\nEND_OF_PATCH`;
  }
  return `${apply} <<'END_OF_PATCH'\n${text.replace(/\n$/, "")}\nEND_OF_PATCH`;
}
