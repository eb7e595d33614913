import type { ReactElement } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";

const STEPS = [
  "Choose a suite, a model and an agent, and bring your own key.",
  "Watch each trial run in its sandbox, step by step.",
  "A public run that covers its suite joins the leaderboard.",
];

export function SubmitCard(): ReactElement {
  return (
    <Card title="Test your own model">
      <ol className="space-y-2.5">
        {STEPS.map((step, index) => (
          <li key={step} className="flex gap-3">
            <span
              aria-hidden
              className="grid size-5 shrink-0 place-items-center rounded-full bg-subtle text-xs font-medium text-muted"
            >
              {index + 1}
            </span>
            {step}
          </li>
        ))}
      </ol>
      <div className="my-4 flex flex-wrap gap-2">
        <ButtonLink href="/submit" variant="primary">
          Start a run
        </ButtonLink>
        <ButtonLink href="/import">Bring results</ButtonLink>
      </div>
      <p className="mb-1.5 text-xs text-muted">Or from a terminal:</p>
      <CodeBlock text="faultline run config.yaml --wait" />
    </Card>
  );
}
