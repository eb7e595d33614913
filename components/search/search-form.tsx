import type { ReactElement } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { withParams } from "@/lib/leaderboards/query";
import type { SearchChoices } from "@/lib/inspection/search-choices";
import { LONGEST_QUERY, type SearchField } from "@/lib/search/search";

export const FIELD_LABELS: Record<SearchField, string> = {
  command: "Command",
  output: "Output",
  text: "Model's text",
  patch: "Patch",
  oracle: "Oracle output",
};

interface SearchFormProps extends SearchChoices {
  /** The page's address, without its cursor. */
  search: Partial<Record<string, string>>;
}

export function SearchForm({ search, menus, fixed }: SearchFormProps): ReactElement {
  const fields = { name: "in", label: "In", options: Object.entries(FIELD_LABELS) };
  return (
    // The fields follow the address: by the key after a link, and after Back since the browser restores nothing.
    <form
      key={JSON.stringify(search)}
      autoComplete="off"
      role="search"
      action="/search"
      className="flex flex-col gap-3"
    >
      <div className="flex gap-2">
        <Input
          type="search"
          name="q"
          aria-label="Text to find"
          placeholder="git log --all"
          maxLength={LONGEST_QUERY}
          defaultValue={search.q}
          autoCapitalize="off"
          spellCheck={false}
          className="font-mono"
        />
        <Button type="submit" variant="primary">
          Search
        </Button>
      </div>
      <div className="grid grid-cols-2 gap-3 text-xs sm:grid-cols-4 lg:grid-cols-6">
        {[fields, ...menus].map(({ name, label, options }) => (
          <Field key={name} label={label}>
            <Select compact name={name} defaultValue={search[name] ?? ""}>
              <option value="">Any</option>
              {options.map(([value, text]) => (
                <option key={value} value={value}>
                  {text}
                </option>
              ))}
            </Select>
          </Field>
        ))}
      </div>
      {fixed.length > 0 && (
        <ul aria-label="Further filters" className="flex flex-wrap gap-2 text-[13px]">
          {fixed.map(({ names, label }) => (
            <li key={label} className="rounded-md border bg-surface px-2 py-1 wrap-anywhere">
              {names.map((name) => (
                <input key={name} type="hidden" name={name} value={search[name] ?? ""} />
              ))}
              {label}{" "}
              <Link
                href={withParams("/search", { ...search, ...Object.fromEntries(names.map((name) => [name, ""])) })}
                aria-label={`Remove the filter ${label}`}
                className="link ml-1"
              >
                Remove
              </Link>
            </li>
          ))}
        </ul>
      )}
    </form>
  );
}
