import type { ReactElement } from "react";
import { Card } from "@/components/ui/card";
import { needsModel } from "./draft-config";
import { SelectField, TextField } from "./fields";
import { useForm } from "./form-context";

export function NamingSection(): ReactElement {
  const { values, chosen } = useForm();
  const subject = needsModel(values) ? values["model.name"]?.trim() : values["agent.kind"];
  const suite = chosen.length === 1 ? chosen[0]?.suite.id : "each suite";
  return (
    <Card title="Name and visibility">
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField path="name" label="Run name" placeholder={subject ? `${subject} on ${suite}` : "Optional"} />
        <SelectField
          path="visibility"
          label="Who can see it"
          hint="This cannot be changed later."
          options={[
            { id: "public", label: "Everyone" },
            { id: "private", label: "Only you and the admins" },
          ]}
        />
      </div>
    </Card>
  );
}
