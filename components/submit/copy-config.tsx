import type { ReactElement } from "react";
import { CodeBlock } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import { useHydrated } from "@/components/ui/use-hydrated";
import { commandOf, yamlOf } from "./config-text";
import type { TypedConfig } from "./draft-config";
import { Fold } from "./fold";

export function CopyConfig({ config }: { config: TypedConfig }): ReactElement {
  const command = commandOf(config, useHydrated() ? window.location.origin : "");
  return (
    <Fold title="Copy as YAML or CLI" className="text-[13px]">
      <div className="flex flex-wrap gap-2">
        <CopyButton label="Copy YAML" text={yamlOf(config)} />
        <CopyButton label="Copy command" text={command} />
      </div>
      <CodeBlock text={command} className="-mt-2" />
    </Fold>
  );
}
