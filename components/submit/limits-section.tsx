import type { ReactElement } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { LIMIT_KEYS, needsModel } from "./draft-config";
import { TextField } from "./fields";
import { useForm } from "./form-context";

const LABELS = { steps: "Steps", costUsd: "Cost, US$", minutes: "Minutes", commandSeconds: "Seconds a command" };

export function LimitsSection(): ReactElement {
  const { chosen, values, set } = useForm();
  const paths = LIMIT_KEYS.map((key) => `limits.${key}`);
  const standardOf = (key: (typeof LIMIT_KEYS)[number]): string =>
    chosen.map(({ info }) => info.standardLimits[key]).join(" and ");
  return (
    <Card
      title="Limits"
      description={
        chosen.length > 1
          ? "For each trial. Left empty, each benchmark keeps its own standard, which ranking requires."
          : "For each trial. Only a run under the standard limits is ranked."
      }
      actions={
        paths.some((path) => values[path] !== undefined) && (
          <Button size="sm" onClick={() => set(Object.fromEntries(paths.map((path) => [path, undefined])))}>
            Back to the standard
          </Button>
        )
      }
    >
      <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
        {LIMIT_KEYS.map((key) => (
          <TextField
            key={key}
            path={`limits.${key}`}
            label={LABELS[key]}
            preset={chosen.length === 1 ? standardOf(key) : ""}
            placeholder={standardOf(key)}
            inputMode="decimal"
          />
        ))}
        {needsModel(values) && (
          <TextField
            path="limits.totalCostUsd"
            label="Cap on the whole run, US$"
            placeholder="No cap"
            inputMode="decimal"
            hint="Linked runs and parallel trials share it. The run stops when it is spent."
            className="col-span-2"
          />
        )}
      </div>
    </Card>
  );
}
