import type { ReactElement, ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";

/** A token or link of which the server keeps only a hash. */
export function ShownOnce({ text, children }: { text: string; children: ReactNode }): ReactElement {
  return (
    <Notice tone="pass" role="status" className="flex basis-full flex-col gap-2 text-left">
      <p>{children} It is not shown again.</p>
      <CodeBlock text={text} copy />
    </Notice>
  );
}
