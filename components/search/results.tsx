import type { ReactElement, ReactNode } from "react";
import { Reason } from "@/components/leaderboard/reason";
import { FoldedText } from "@/components/trial/folded-text";
import { Outcome } from "@/components/trial/outcome";
import { VerdictBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import type { Fact } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { ListTable } from "@/components/ui/table";
import { paths, withParams, type Params } from "@/lib/leaderboards/query";
import type { Hit, Side } from "@/lib/search/search";
import type { ListedTrial } from "@/lib/search/trial-list";
import { count, percent } from "@/lib/support/format";
import { plural } from "@/lib/support/text";
import { FIELD_LABELS } from "./search-form";

const PANES: Partial<Record<Hit["field"], string>> = { patch: "diff", oracle: "oracle" };

/** A group of trials and its pass rate, as one headline figure. */
export function groupFact(label: string, { trials, passed, judged }: Omit<Side, "rate">): Fact {
  const note = judged > 0 && `${percent(passed / judged)} passed (${count(passed)} of ${count(judged)})`;
  return { label, value: plural(trials, "trial"), note };
}

function hitAddress({ trial, step, field }: Hit, q: string): string {
  return withParams(paths.trial(trial), step === null ? { pane: PANES[field] } : { step, q });
}

function TrialHits({ hits, first, q }: { hits: Hit[]; first: Hit; q: string }): ReactElement {
  const more = first.hitsInTrial - hits.length;
  return (
    <li className="px-4 py-3">
      <p className="flex flex-wrap items-center gap-x-2 wrap-anywhere">
        {first.verdict && <VerdictBadge verdict={first.verdict} />}
        <Link href={hitAddress(first, q)} className="quiet-link font-medium">
          {first.case}
        </Link>
        <span className="text-xs text-muted">
          {first.mode} · {first.runName}
        </span>
      </p>
      {hits.map((hit, index) => (
        <div key={index} className="mt-2 grid gap-x-4 sm:grid-cols-[10rem_minmax(0,1fr)]">
          <Link href={hitAddress(hit, q)} className="link text-[13px] leading-6">
            {FIELD_LABELS[hit.field]}
            {hit.step !== null && `, step ${hit.step}`}
          </Link>
          <FoldedText kind="code" text={hit.snippet.replace(/\s*\n\s*/g, " ↵ ")} query={q} className="self-center" />
        </div>
      ))}
      {more > 0 && <p className="mt-2 text-xs text-muted">And {plural(more, "more match", "more matches")} in it.</p>}
    </li>
  );
}

export function HitList({ hits, q }: { hits: Hit[]; q: string }): ReactElement {
  const firsts = hits.filter(({ trial }, index) => trial !== hits[index - 1]?.trial);
  return (
    <ul aria-label="Matching trials" className="divide-y">
      {firsts.map((first) => (
        <TrialHits key={first.trial} {...{ first, q }} hits={hits.filter(({ trial }) => trial === first.trial)} />
      ))}
    </ul>
  );
}

export function TrialList({ trials }: { trials: ListedTrial[] }): ReactElement {
  return (
    <ListTable label="Trials" headings={["Case", "Verdict", "Reason", "Run"]}>
      {trials.map((trial) => (
        <tr key={trial.id}>
          <th scope="row" className="min-w-44 wrap-anywhere">
            <Link href={paths.trial(trial.id)} className="quiet-link font-medium">
              {trial.case}
            </Link>{" "}
            <span className="text-xs text-muted">{trial.mode}</span>
          </th>
          <td>
            <Outcome {...trial} />
          </td>
          <td>
            <Reason {...trial} />
          </td>
          <td className="min-w-40 wrap-anywhere">
            <Link href={`/runs/${trial.run}`} className="quiet-link">
              {trial.runName}
            </Link>
          </td>
        </tr>
      ))}
    </ListTable>
  );
}

interface PageLinksProps {
  path: string;
  params: Params;
  cursor?: number | string;
  next: string | null;
  /** Where the list begins, if not at the top of its page. */
  hash?: string;
}

export function PageLinks({ path, params, cursor, next, hash = "" }: PageLinksProps): ReactNode {
  if (!cursor && !next) return null;
  return (
    <div className="flex justify-end gap-2 border-t px-4 py-3">
      {Boolean(cursor) && (
        <ButtonLink size="sm" href={withParams(path, { ...params, cursor: undefined }) + hash}>
          First page
        </ButtonLink>
      )}
      {next && (
        <ButtonLink size="sm" href={withParams(path, { ...params, cursor: next }) + hash}>
          Next page
        </ButtonLink>
      )}
    </div>
  );
}
