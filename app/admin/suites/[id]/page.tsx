import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { ApiButton } from "@/components/accounts/api-button";
import { adminSuitePath, SuiteNeeds } from "@/components/admin/add-suite";
import { AddSuiteForm } from "@/components/admin/add-suite-form";
import { AdminPage } from "@/components/admin/admin-page";
import { Actions, Detail } from "@/components/admin/cells";
import { SuiteJobCard } from "@/components/admin/suite-job";
import { WithReason } from "@/components/admin/with-reason";
import { OracleHealthCard, StatusOfCheck } from "@/components/cases/case-health";
import { decodeSegment, type RouteProps } from "@/components/leaderboard/page-support";
import { PAGE_SIZE, Pager, rowsBefore } from "@/components/leaderboard/pager";
import { Badge, ExcludedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Stats } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { ACTIONS, ListTable } from "@/components/ui/table";
import type { Viewer } from "@/lib/accounts/viewer";
import { findOrigin } from "@/lib/benchmarks/registry";
import { requireAdmin } from "@/lib/http/session";
import { loadCaseDetail } from "@/lib/leaderboards/catalogue";
import { paths, type Query, queryValue, withParams } from "@/lib/leaderboards/query";
import { findCase, findSuiteSummary, type SuiteSummary } from "@/lib/leaderboards/suite";
import { findSuiteState } from "@/lib/suite-jobs/views";
import { isUnderWay } from "@/lib/suite-jobs/work";
import { type CaseHealth, countCaseHealth, listCaseHealth } from "@/lib/suites/case-checks";
import { count } from "@/lib/support/format";
import { sum } from "@/lib/support/numbers";

export const metadata: Metadata = { title: "A suite's cases · Admin" };

export default async function AdminSuitePage({ params, searchParams }: RouteProps<"id">): Promise<ReactElement> {
  const [segments, query] = await Promise.all([params, searchParams]);
  const id = decodeSegment(segments.id);
  const viewer = await requireAdmin(adminSuitePath(id));
  const { status, job, runnableCases } = (await findSuiteState(id, viewer)) ?? notFound();
  const suite = await findSuiteSummary(id);
  const origin = findOrigin(id);
  const earlier = status === "failed" && job?.source ? { source: job.source, projects: job.projects } : origin;
  const needsAdding = status === "failed" || runnableCases === 0;
  const form = status !== "adding" && !suite?.starter && (
    <Card
      title={status === "failed" ? "Try again" : needsAdding ? "Add its cases" : "Update its cases"}
      description={runnableCases > 0 && "A case that has changed is checked anew, and runs on it no longer rank."}
    >
      <div className="flex flex-col gap-4">
        {origin && runnableCases === 0 && <SuiteNeeds needs={origin.needs} />}
        <AddSuiteForm suiteId={id} updates={!needsAdding} source={earlier?.source} projects={earlier?.projects} />
      </div>
    </Card>
  );
  return (
    <AdminPage path="/admin/suites">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="mr-auto text-lg font-semibold tracking-tight wrap-anywhere">{suite?.name ?? id}</h2>
        {suite && (
          <ButtonLink size="sm" href={paths.board(id)}>
            Leaderboard
          </ButtonLink>
        )}
        {runnableCases > 0 && status !== "adding" && (
          <ButtonLink size="sm" variant="primary" href={withParams("/submit", { suite: id })}>
            Run a model on it
          </ButtonLink>
        )}
      </div>
      {job && <SuiteJobCard job={job} />}
      {needsAdding && form}
      {suite && runnableCases > 0 && <Health {...{ suite, query, viewer }} isBusy={job !== null && isUnderWay(job)} />}
      {!needsAdding && form}
    </AdminPage>
  );
}

interface HealthProps {
  suite: SuiteSummary;
  query: Query;
  viewer: Viewer;
  isBusy: boolean;
}

async function Health({ suite, query, viewer, isBusy }: HealthProps): Promise<ReactElement> {
  const path = adminSuitePath(suite.id);
  const total = suite.runnableCount;
  const skipped = rowsBefore(query, total);
  const [cases, { checked, excluded }, opened] = await Promise.all([
    listCaseHealth(suite.id, { skip: skipped, take: PAGE_SIZE }),
    countCaseHealth(suite.id),
    findCase(suite.id, queryValue(query, "case") ?? ""),
  ]);
  const { SOUND: sound = 0, ...others } = checked;
  const doubtful = sum(Object.values(others));
  return (
    <>
      <Stats
        stats={[
          { label: "Cases", value: count(total) },
          { label: "Sound", value: count(sound), note: "The oracle tells right from wrong" },
          { label: "Not sound", value: count(doubtful), note: "Listed first below" },
          { label: "Not checked yet", value: count(total - sound - doubtful) },
          { label: "Excluded", value: count(excluded) },
        ]}
      />
      {opened && (
        <OracleHealthCard title={opened.name} suite={suite} detail={await loadCaseDetail(opened.id)} viewer={viewer} />
      )}
      <Card
        flush
        title="Checks"
        description={
          <>
            An excluded case costs no money, and figures made here leave it out. To check a case several times over, run{" "}
            <Code>faultline suite validate {suite.id} CASE</Code> on a worker.
          </>
        }
        actions={
          !isBusy && (
            <ApiButton method="POST" path={`suites/${suite.id}/check`}>
              Prepare and check cases
            </ApiButton>
          )
        }
        footer={total > PAGE_SIZE && <Pager {...{ path, skipped, total }} params={{}} />}
      >
        <ListTable label="Checks" headings={["Case", "Check", ACTIONS]}>
          {cases.map((health) => (
            <CaseRow key={health.name} suiteId={suite.id} page={path} {...health} />
          ))}
        </ListTable>
      </Card>
    </>
  );
}

function CaseRow(props: CaseHealth & { suiteId: string; page: string }): ReactElement {
  const { suiteId, page, name, status, excluded, overruled } = props;
  const path = `admin/suites/${suiteId}/cases/${encodeURIComponent(name)}`;
  return (
    <tr>
      <td className="w-3/5 wrap-anywhere">
        <Link href={withParams(page, { case: name })} className="quiet-link font-medium">
          {name}
        </Link>{" "}
        <ExcludedBadge cause={excluded} /> {overruled && <Badge>overruled</Badge>}
        <Detail>{excluded}</Detail>
      </td>
      <td>
        {status ? <StatusOfCheck status={status} /> : <span className="whitespace-nowrap text-muted">Not yet</span>}
      </td>
      <Actions>
        {overruled ? (
          <ApiButton method="PATCH" path={path} body={{ excluded: null }}>
            Go by the check
          </ApiButton>
        ) : excluded ? (
          <ApiButton method="PATCH" path={path} body={{ excluded: false }}>
            Count it anyway
          </ApiButton>
        ) : (
          <WithReason path={path} field="excluded" label="Exclude…" submit="Exclude the case" />
        )}
      </Actions>
    </tr>
  );
}
