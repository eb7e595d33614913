import type { ComponentProps, ReactElement } from "react";
import type { Tone } from "./badge";
import { cx } from "./cx";

const TONES: Record<Tone, string> = {
  neutral: "bg-subtle text-muted",
  accent: "border-accent/25 bg-accent-soft",
  pass: "border-pass/25 bg-pass-soft",
  fail: "border-fail/25 bg-fail-soft",
  warn: "border-warn/25 bg-warn-soft",
};

/** A message set apart from the page. Give it `role="alert"` when it answers an action. */
export function Notice({
  tone = "neutral",
  className,
  ...props
}: { tone?: Tone } & ComponentProps<"div">): ReactElement {
  return <div className={cx("rounded-md border px-3.5 py-2.5 wrap-anywhere", TONES[tone], className)} {...props} />;
}
