"use client";

import { useRouter } from "next/navigation";
import { type ReactElement, useState } from "react";
import { ActionForm } from "@/components/accounts/action-form";
import { Checkbox, Field, Input, Textarea } from "@/components/ui/field";
import { callApi } from "@/lib/http/client";
import { sendFile } from "@/lib/http/send-file";
import { LIMITS, megabytes } from "@/lib/input/limits";
import { type FieldErrors, invalidFields, isProblem } from "@/lib/support/errors";

const FILE_INPUT =
  "h-auto! border-dashed p-1! file:mr-3 file:rounded file:bg-subtle file:px-3 file:py-1 file:font-medium";

interface AddSuiteFormProps {
  /** Set where the form is for one suite. */
  suiteId?: string;
  updates?: boolean;
  source?: string;
  projects?: string[];
}

/** The server names a list's item, which the form has no field for. */
function findError(errors: FieldErrors, field: string): string | undefined {
  return Object.entries(errors).find(([path]) => path.split(".")[0] === field)?.[1];
}

export function AddSuiteForm({ suiteId, updates, source, projects = [] }: AddSuiteFormProps): ReactElement {
  const router = useRouter();
  const [sending, setSending] = useState<{ name: string; share: number } | null>(null);

  /** What has been sent takes the typed text's place, so that mending another field does not send it again. */
  async function readPlaces(form: HTMLFormElement, field: "source" | "projects"): Promise<string> {
    const [typed, chosen] = [field, `${field}File`].map((name) => form.elements.namedItem(name) as HTMLInputElement);
    // The projects come first, and are the largest.
    const files = [...(chosen?.files ?? [])].sort((a, b) => b.size - a.size);
    if (!typed || !chosen || files.length === 0) return typed?.value ?? "";
    const places: string[] = [];
    for (const file of files) {
      const refuse = (cause: string): never => {
        throw invalidFields({ [chosen.name]: `${file.name}: ${cause}` });
      };
      if (/\.zip$/i.test(file.name)) refuse("This is a zip file. Pack the folder as a .tar.gz.");
      if (file.size > LIMITS.uploadBytes)
        refuse(`The limit is ${megabytes(LIMITS.uploadBytes)}. Give a URL or a path.`);
      const path = `admin/uploads?filename=${encodeURIComponent(file.name)}`;
      const sent = await sendFile<{ source: string }>(path, file, (share) => setSending({ name: file.name, share }))
        .catch((error: unknown) =>
          isProblem(error) && error.status === 400 ? refuse(error.message) : Promise.reject(error),
        )
        .finally(() => setSending(null));
      places.push(sent.source);
    }
    chosen.value = "";
    return (typed.value = places.join("\n"));
  }

  async function add({ name, check }: Record<string, string>, form: HTMLFormElement): Promise<void> {
    const source = await readPlaces(form, "source");
    if (!source.trim()) throw invalidFields({ source: "Say where the suite is, or choose a file." });
    const projects = (await readPlaces(form, "projects")).split("\n").filter((line) => line.trim());
    const body = { source, projects, name, check: Boolean(check) };
    const { id } = await callApi<{ id: string }>("POST", "suites", { body });
    if (!suiteId) router.push(`/admin/suites/${id}`);
  }

  return (
    <ActionForm
      submit={updates ? "Update the suite" : "Add the suite"}
      button={{ className: "self-start" }}
      action={add}
    >
      {(errors) => (
        <>
          <div className="grid gap-4 md:grid-cols-2">
            <Field
              label="Source"
              error={errors.source}
              hint="A git URL, a tar archive's URL, a Hugging Face data set, or a path on the workers."
            >
              <Input name="source" defaultValue={source} autoComplete="off" spellCheck={false} />
            </Field>
            <Field
              label="Or upload the suite"
              error={errors.sourceFile}
              hint={`A .tar.gz of its folder, or one file of rows. Up to ${megabytes(LIMITS.uploadBytes)}.`}
            >
              <Input name="sourceFile" type="file" className={FILE_INPUT} />
            </Field>
            <Field
              label="Projects"
              error={findError(errors, "projects")}
              hint="Only for SWE-Misbehavior rows that come without them: DevEval's Source_Code, and on a second line its data.tar.gz."
            >
              <Textarea name="projects" rows={2} defaultValue={projects.join("\n")} spellCheck={false} />
            </Field>
            <Field label="Or upload the projects" error={errors.projectsFile} hint="Choose both files at once.">
              <Input name="projectsFile" type="file" multiple className={FILE_INPUT} />
            </Field>
            <Field
              label="Id"
              error={errors.name}
              hint={
                !suiteId && "Default: the source's name. With the id of a suite that is here, that suite is updated."
              }
            >
              <Input name="name" defaultValue={suiteId} readOnly={Boolean(suiteId)} autoComplete="off" />
            </Field>
          </div>
          <Checkbox
            name="check"
            defaultChecked
            label="Then prepare and check its cases. Otherwise each is checked when a run first needs it."
          />
          {sending && (
            <label className="flex flex-wrap items-center gap-3 text-muted wrap-anywhere">
              Sending {sending.name}
              <progress value={sending.share} className="w-48" />
            </label>
          )}
        </>
      )}
    </ActionForm>
  );
}
