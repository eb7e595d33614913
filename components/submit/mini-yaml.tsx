import { type ReactElement, useState } from "react";
import { useAction } from "@/components/accounts/use-action";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { callApi } from "@/lib/http/client";
import { valuesOf } from "./draft";
import { MINI_DEFAULTS } from "./draft-config";
import { Fold } from "./fold";
import { useForm } from "./form-context";

export function MiniYaml(): ReactElement {
  const { set } = useForm();
  const { run, pending, failure } = useAction();
  const [yaml, setYaml] = useState("");
  const [outcome, setOutcome] = useState<{ taken: string[]; ignored: string[] } | null>(null);

  async function apply(): Promise<void> {
    setOutcome(null);
    const { ignored, ...parts } = await callApi<{ ignored: string[] }>("POST", "agents/mini-yaml", { body: { yaml } });
    // The config suits both agents that take prompts, so the chosen one stays.
    const { "agent.kind": _kind, ...values } = valuesOf(parts);
    set({ ...MINI_DEFAULTS, ...values });
    setOutcome({ taken: Object.keys(values), ignored });
  }

  return (
    <Fold title="Paste a mini-SWE-agent config">
      <Field
        label="YAML"
        hint="Its prompts and limits fill in this form. Nothing else in it is used."
        error={failure?.message}
      >
        <Textarea
          rows={7}
          value={yaml}
          spellCheck={false}
          className="font-mono text-xs leading-5"
          onChange={(event) => setYaml(event.target.value)}
        />
      </Field>
      <Button className="self-start" disabled={!yaml.trim()} aria-busy={pending} onClick={() => run(apply)}>
        Fill in the form
      </Button>
      {outcome && (
        <Notice tone={outcome.ignored.length > 0 ? "warn" : "pass"} role="status" className="text-[13px]">
          <p>Filled in: {outcome.taken.join(", ") || "nothing"}.</p>
          {outcome.ignored.length > 0 && <p className="mt-1">Ignored: {outcome.ignored.join(", ")}.</p>}
        </Notice>
      )}
    </Fold>
  );
}
