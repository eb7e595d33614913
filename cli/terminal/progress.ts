import { isInteractive, oneLine } from "./text";

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const LOG_LINE_MS = 10_000;
const ERASE_LINE = "\r\x1b[2K";

export type Progress = (message: string, done?: number, total?: number) => void;

let isDrawn = false;

/** Makes room for other output. The next report draws the bar again. */
export function eraseProgress(): void {
  if (isDrawn) process.stderr.write(ERASE_LINE);
  isDrawn = false;
}

function bar(done: number, total: number): string {
  const filled = Math.min(BAR_WIDTH, Math.floor((BAR_WIDTH * done) / total));
  return "█".repeat(filled).padEnd(BAR_WIDTH, "░");
}

/** Shows `work`'s reports on stderr: as one line that is redrawn, or in a log as a new line every so often. */
export async function withProgress<T>(work: (progress: Progress) => Promise<T>): Promise<T> {
  const redraws = isInteractive(process.stderr);
  let latest = "";
  let shown = "";

  function show(): void {
    if (latest === "" || (latest === shown && (isDrawn || !redraws))) return;
    shown = latest;
    isDrawn = redraws;
    const width = (process.stderr.columns || 80) - 1;
    process.stderr.write(redraws ? `${ERASE_LINE}${oneLine(latest, width)}` : `${oneLine(latest)}\n`);
  }

  const timer = setInterval(show, redraws ? REDRAW_MS : LOG_LINE_MS);
  try {
    return await work((message, done, total) => {
      const count = done === undefined ? "" : `${done}${total ? `/${total}` : ""}  `;
      latest = `${redraws && total ? `${bar(done ?? 0, total)} ` : ""}${count}${message}`;
      if (shown === "") show();
    });
  } finally {
    clearInterval(timer);
    eraseProgress();
  }
}
