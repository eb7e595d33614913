import type { ReactElement } from "react";
import { Downloads } from "@/components/leaderboard/downloads";
import { type QueryTab, QueryTabs } from "@/components/leaderboard/query-controls";
import { Reason } from "@/components/leaderboard/reason";
import { AnswerBadge, ModelLabelled } from "@/components/scans/answer";
import { PageLinks } from "@/components/search/results";
import { Outcome } from "@/components/trial/outcome";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { SkipLink } from "@/components/ui/jump-link";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import type { BenchmarkInfo } from "@/lib/benchmarks/benchmark";
import type { GridCell } from "@/lib/inspection/run-figures";
import type { FilterCounts, FilterParams } from "@/lib/inspection/table-filter";
import { newScanAddress, searchAddress } from "@/lib/inspection/selection-address";
import type { TrialRow } from "@/lib/inspection/trial-rows";
import { flaggedMetrics } from "@/lib/leaderboards/list-fields";
import { paths, withParams } from "@/lib/leaderboards/query";
import { Verdict } from "@/lib/runs/view-schemas";
import type { RunView } from "@/lib/runs/views";
import type { ScanColumn } from "@/lib/scans/views";
import { FAILURE_CLASSES } from "@/lib/search/failure-classes";
import { count, usd } from "@/lib/support/format";
import type { Page } from "@/lib/support/pagination";
import { TrialGrid } from "./trial-grid";

const TABLE_ID = "table-of-trials";

interface TrialsCardProps {
  run: RunView;
  info: BenchmarkInfo;
  filter: FilterParams;
  cursor?: string;
  scans: ScanColumn[];
  cells: GridCell[];
  trials: Page<TrialRow>;
  counts: FilterCounts;
}

export function SkipToTable(): ReactElement {
  return <SkipLink to={TABLE_ID}>Skip to the table of trials</SkipLink>;
}

function TrialsTable({ run, info, filter, trials, scans }: TrialsCardProps): ReactElement {
  return (
    <Table label="Trials">
      <thead>
        <tr>
          <th>Case</th>
          <th>Verdict</th>
          <th>Reason</th>
          <th>Findings</th>
          {scans.map(({ id, question, model }) => (
            <th key={id} className="min-w-36 whitespace-normal">
              <Link href={`/scans/${id}`} title={question} className="quiet-link line-clamp-2 max-w-48 wrap-anywhere">
                {question}
              </Link>
              <ModelLabelled model={model} />
            </th>
          ))}
          <th className="num">Steps</th>
          <th className="num">Cost of the trial</th>
        </tr>
      </thead>
      <tbody>
        {trials.items.map((trial) => (
          <tr key={trial.id}>
            <th scope="row" className="min-w-44 wrap-anywhere">
              <Link href={withParams(paths.trial(trial.id), filter)} className="quiet-link font-medium">
                {trial.case}
              </Link>{" "}
              <span className="text-xs whitespace-nowrap text-muted">
                {info.modes.length > 1 && trial.mode} {run.config.repeats > 1 && `#${trial.repeat}`}
              </span>
            </th>
            <td>
              <Outcome {...trial} />
            </td>
            <td>
              <Reason {...trial} />
            </td>
            <td>
              <span className="flex w-max max-w-72 flex-wrap gap-1">
                {flaggedMetrics(info, trial).map(({ id, label }) => (
                  <Badge key={id} tone="warn">
                    {label}
                  </Badge>
                ))}
              </span>
            </td>
            {scans.map(({ id, answers: { [trial.id]: found } }) => (
              <td key={id}>
                {found && (
                  <Link
                    href={withParams(paths.trial(trial.id), { ...filter, step: found.steps[0] })}
                    title={found.explanation}
                  >
                    <AnswerBadge answer={found.answer} />
                  </Link>
                )}
              </td>
            ))}
            <td className="num">{count(trial.steps)}</td>
            <td className="num">{usd(trial.costUsd)}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Filters({ info, filter, counts, scans }: TrialsCardProps): ReactElement {
  const tab = (label: string, params: QueryTab["params"], trials?: number): QueryTab => ({
    label,
    note: trials === undefined ? undefined : count(trials),
    params,
    current: Object.entries(params).every(([name, value]) => (filter[name as keyof FilterParams] ?? null) === value),
  });
  const verdicts = [null, ...Verdict.options].map((verdict) =>
    tab(verdict ?? "All", { verdict }, counts.verdicts[verdict ?? "all"]),
  );
  const findings = info.metrics.flatMap(({ id, label }) =>
    counts.findings.has(id) || id === filter.finding ? tab(label, { finding: id }, counts.findings.get(id) ?? 0) : [],
  );
  const answers = (scan: string): QueryTab[] => [
    { ...tab("Any answer", { scan: null, answer: null }), current: filter.scan !== scan || !filter.answer },
    ...(["yes", "no"] as const).map((answer) => tab(answer, { scan, answer })),
  ];
  const { failure } = filter;
  return (
    <>
      <div className="flex flex-wrap gap-2 px-4 pt-4">
        <QueryTabs label="Filter by verdict" tabs={verdicts} />
        {findings.length > 0 && (
          <QueryTabs
            label="Filter by finding"
            tabs={[tab("With or without findings", { finding: null }), ...findings]}
          />
        )}
        {failure && (
          <QueryTabs
            label="Filter by failure"
            tabs={[tab("Any cause", { failure: null }), tab(FAILURE_CLASSES[failure][1], { failure })]}
          />
        )}
      </div>
      {scans.map(({ id, question }, index) => (
        <div key={id} className="flex items-center gap-2 px-4 pt-2 text-[13px] *:first:shrink-0">
          <QueryTabs label={`Filter by scan ${index + 1}: ${question}`} tabs={answers(id)} />
          <span className="truncate text-muted">{question}</span>
        </div>
      ))}
    </>
  );
}

export function TrialsCard(props: TrialsCardProps): ReactElement {
  const { run, filter, cursor, cells, trials } = props;
  const path = `/runs/${run.id}`;
  const { finding: _finding, ...narrowed } = filter;
  const selection = { run: run.id, ...narrowed };
  const actions = (
    <>
      <ButtonLink size="sm" href={searchAddress(selection)}>
        Search
      </ButtonLink>
      <ButtonLink size="sm" href={newScanAddress(selection)}>
        Ask a model
      </ButtonLink>
      <Downloads name="Trials" href={withParams(`${path}/download`, filter)} />
    </>
  );

  return (
    <Card id="trials" title="Trials" flush actions={actions}>
      <Filters {...props} />
      {trials.items.length === 0 ? (
        <EmptyState title="No trial matches" action={<ButtonLink href={path}>Show all trials</ButtonLink>}>
          Choose other filters.
        </EmptyState>
      ) : (
        <>
          <SkipToTable />
          <TrialGrid cells={cells} filter={filter} />
          <div id={TABLE_ID}>
            <TrialsTable {...props} />
          </div>
        </>
      )}
      <PageLinks {...{ path, cursor }} params={filter} next={trials.next} hash={`#${TABLE_ID}`} />
    </Card>
  );
}
