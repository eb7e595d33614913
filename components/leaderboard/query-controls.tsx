"use client";

import { useEffect, useEffectEvent, useRef, type ReactElement, type ReactNode, type RefObject } from "react";
import { Button } from "@/components/ui/button";
import { cx } from "@/components/ui/cx";
import { Input, Select } from "@/components/ui/field";
import { Tabs } from "@/components/ui/tabs";
import type { Params } from "@/lib/leaderboards/query";
import { type ChangeOptions, useQuery } from "./use-query";

interface Control extends Pick<ChangeOptions, "local"> {
  name: string;
  label: string;
}

/** A row of controls. Without JavaScript it is a form, which sends `keep` along with them. */
export function Toolbar({ keep = {}, children }: { keep?: Params; children: ReactNode }): ReactElement {
  const { change } = useQuery();
  return (
    <form
      autoComplete="off"
      className="mb-3 flex flex-wrap items-center gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = event.currentTarget.querySelectorAll<HTMLInputElement>("input[type=search]");
        change(Object.fromEntries([...typed].map(({ name, value }) => [name, value])));
      }}
    >
      {Object.entries(keep).map(
        ([name, value]) =>
          value !== undefined && value !== null && <input key={name} type="hidden" name={name} value={value} />,
      )}
      {children}
      <noscript>
        <Button type="submit" size="sm">
          Apply
        </Button>
      </noscript>
    </form>
  );
}

export interface QueryTab {
  label: string;
  note?: ReactNode;
  current: boolean;
  /** Null clears a parameter. Undefined could not, since React drops such a key on its way from the server. */
  params: Record<string, string | number | null>;
}

/** Tabs that change some parameters and keep the rest, such as the sorting. */
export function QueryTabs({ label, tabs }: { label: string; tabs: QueryTab[] }): ReactElement {
  const { link, get, isChanging } = useQuery();
  const links = tabs.map(({ params, current, ...tab }) => {
    const changing = Object.keys(params).filter(isChanging);
    const isAsked = changing.every((name) => (get(name) ?? "") === String(params[name] ?? ""));
    return { ...tab, ...link(params), current: changing.length > 0 ? isAsked : current };
  });
  return <Tabs variant="segmented" label={label} tabs={links} />;
}

interface QuerySelectProps extends Control, Pick<ChangeOptions, "assumed"> {
  /** What an empty value stands for. */
  any?: string;
  options: { value: string; label: string }[];
  /** What the page shows. Default: the address's. */
  value?: string;
  className?: string;
}

export function QuerySelect(props: QuerySelectProps): ReactElement {
  const { name, label, any, options, value, assumed, local, className } = props;
  const { get, isChanging, change } = useQuery();
  const asked = options.find((option) => option.value.toLowerCase() === get(name)?.toLowerCase())?.value ?? "";
  const current = value === undefined || isChanging(name) ? asked : value;
  return (
    <span className={className ?? "max-w-44"}>
      <Select
        ref={useEarlyChoice<HTMLSelectElement>(name, current, assumed)}
        compact
        name={name}
        aria-label={label}
        value={current}
        onChange={({ target }) => change({ [name]: target.value }, { local, assumed })}
        className={cx("field-sizing-content text-[13px]", any && (current ? "border-accent!" : "text-muted"))}
      >
        {any && <option value="">{any}</option>}
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </Select>
    </span>
  );
}

interface QueryTogglesProps extends Pick<QuerySelectProps, "name" | "label" | "options"> {
  /** Those that the page shows. */
  values: string[];
}

/** Chooses one or more options, which the parameter lists with commas. */
export function QueryToggles({ name, label, options, values }: QueryTogglesProps): ReactElement {
  const { get, isChanging, link } = useQuery();
  const chosen = isChanging(name) ? (get(name)?.split(",") ?? values) : values;
  return (
    <ul aria-label={label} className="flex flex-wrap gap-2 text-[13px]">
      {options.map((option) => {
        const isOn = chosen.includes(option.value);
        const toggled = isOn ? chosen.filter((other) => other !== option.value) : [...chosen, option.value];
        return (
          <li key={option.value} className="min-w-0">
            <a
              {...link({ [name]: (toggled.length > 0 ? toggled : chosen).join(",") })}
              className={cx(
                "block rounded-md border px-2.5 py-1 wrap-anywhere",
                isOn ? "border-accent/40 bg-accent-soft" : "text-muted hover:text-ink",
              )}
            >
              <span aria-hidden>{isOn ? "✓" : "+"} </span>
              <span className="sr-only">{isOn ? "Leave out" : "Add"} </span>
              {option.label}
            </a>
          </li>
        );
      })}
    </ul>
  );
}

/** A local search follows each letter; any other waits for Enter. */
export function QuerySearch({ name, label, local }: Control): ReactElement {
  const { all, change } = useQuery();
  const value = all[name] ?? "";
  const ref = useEarlyChoice<HTMLInputElement>(name, value);
  useEffect(() => {
    if (!local && ref.current) ref.current.value = value;
  }, [local, ref, value]);
  const field = { ref, name, type: "search", "aria-label": label, placeholder: label, className: "text-[13px]" };
  return (
    <span className="w-44">
      {local ? (
        // One search is one step back, however many letters it has.
        <Input
          compact
          {...field}
          value={value}
          onChange={({ target }) => change({ [name]: target.value }, { local, replace: value !== "" })}
        />
      ) : (
        <Input compact {...field} defaultValue={value} />
      )}
    </span>
  );
}

/** Applies what was chosen or typed before the page's script arrived. */
function useEarlyChoice<Field extends { value: string }>(
  name: string,
  shown: string,
  assumed?: Params,
): RefObject<Field | null> {
  const ref = useRef<Field>(null);
  const { change } = useQuery();
  const apply = useEffectEvent(() => {
    if (ref.current && ref.current.value !== shown) change({ [name]: ref.current.value }, { assumed });
  });
  useEffect(() => apply(), []);
  return ref;
}
