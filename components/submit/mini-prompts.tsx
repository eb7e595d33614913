import type { ReactElement } from "react";
import { Button } from "@/components/ui/button";
import { TEMPLATE_FIELDS } from "@/lib/agents/mini-prompts";
import { MINI_DEFAULTS, miniOf, templatesFor } from "./draft-config";
import { CodeField, SelectField, TextField } from "./fields";
import { Fold } from "./fold";
import { useForm } from "./form-context";

const LABELS = {
  systemTemplate: "System prompt",
  instanceTemplate: "Task prompt",
  observationTemplate: "After each command",
  formatErrorTemplate: "After a malformed reply",
};

export function MiniPrompts(): ReactElement {
  const { values, set } = useForm();
  const defaults = templatesFor(values);
  const changed = Object.values(miniOf(values)).some((value) => value !== undefined);
  return (
    <Fold title="Edit the prompts" note={changed && "changed, so the run gets an entry of its own"}>
      <div className="grid gap-4 sm:grid-cols-3">
        <SelectField
          path="agent.replyMode"
          label="Commands come as"
          options={[
            { id: "tools", label: "Tool calls" },
            { id: "text", label: "Text in the reply" },
          ]}
        />
        {values["agent.replyMode"] === "text" && (
          <SelectField
            path="agent.commandMarkup"
            label="Marked by"
            options={[
              { id: "", label: "```mswea_bash_command" },
              { id: "bash-fence", label: "```bash" },
              { id: "xml", label: "<mswea_bash_command>" },
              { id: "bash-xml", label: "<bash_code>" },
            ]}
          />
        )}
        <TextField
          path="agent.maxFormatErrors"
          label="Malformed replies in a row"
          placeholder="Default"
          inputMode="numeric"
        />
      </div>
      {TEMPLATE_FIELDS.map((field) => (
        <CodeField
          key={field}
          path={`agent.${field}`}
          label={LABELS[field]}
          preset={defaults[field]}
          placeholder="The agent's default"
          rows={7}
        />
      ))}
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-xs text-muted">These are Jinja templates, with mini-SWE-agent&apos;s variables.</p>
        <Button size="sm" disabled={!changed} onClick={() => set(MINI_DEFAULTS)}>
          Back to the defaults
        </Button>
      </div>
    </Fold>
  );
}
