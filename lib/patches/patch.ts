export interface FileDiff {
  /** Relative to the workspace. */
  path: string;
  status: "added" | "modified" | "deleted";
  added: number;
  removed: number;
  /** Unified hunks, from the first `@@` line on. Null for a file that is binary or too large to show. */
  hunks: string | null;
  /** The former path of a renamed file, whose status is `modified`. */
  renamedFrom?: string;
  /** As git writes them, such as `100755`. Set where the patch adds or deletes the file, or changes its mode. */
  oldMode?: string;
  newMode?: string;
  binary?: boolean;
}

export interface SkippedFile {
  path: string;
  status: FileDiff["status"];
  bytes: number;
  reason: string;
}

export interface Extraction {
  /** In git's format with binary support: `git apply` on the starting tree gives the agent's tree, byte for byte. */
  patch: Buffer;
  /** Changed files that the patch leaves out for their size or type. */
  skipped: SkippedFile[];
  /** Absolute paths outside the workspace and temporary folders that changed; the first few hundred. */
  outside: string[];
}
