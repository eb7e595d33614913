import type { ReactElement } from "react";
import { Code } from "@/components/ui/code";

/** Sets what stands between backticks as code. */
export function WithCode({ text }: { text: string }): ReactElement {
  return <>{text.split("`").map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part))}</>;
}
