import type { Metadata } from "next";
import type { ReactElement } from "react";
import { AddSuite, adminSuitePath } from "@/components/admin/add-suite";
import { AddSuiteForm } from "@/components/admin/add-suite-form";
import { AdminPage } from "@/components/admin/admin-page";
import { ApiSwitch } from "@/components/admin/api-switch";
import { Detail } from "@/components/admin/cells";
import { SuiteJobsCard } from "@/components/admin/suite-job";
import { WorkersCard } from "@/components/admin/workers-card";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { figures, ListTable } from "@/components/ui/table";
import { requireAdmin } from "@/lib/http/session";
import { suitesOverview } from "@/lib/inspection/admin-overview";
import { listSuiteJobs } from "@/lib/suite-jobs/views";
import { count } from "@/lib/support/format";
import { liveWorkers } from "@/lib/trials/workers";

export const metadata: Metadata = { title: "Suites · Admin" };

export default async function SuitesPage(): Promise<ReactElement> {
  await requireAdmin("/admin/suites");
  const [suites, jobs, workers] = await Promise.all([suitesOverview(), listSuiteJobs(), liveWorkers()]);
  const missing = suites.filter(({ runnable }) => runnable === 0);
  return (
    <AdminPage path="/admin/suites">
      {missing.length > 0 && (
        <div className="grid gap-4 lg:grid-cols-2">
          {missing.map((suite) => (
            <Card key={suite.id} title={`${suite.name} has no case to run yet`}>
              <AddSuite suite={suite} />
            </Card>
          ))}
        </div>
      )}
      <SuiteJobsCard jobs={jobs} />
      <Card
        flush
        title="Suites"
        description="Each worker prepares a case when it first needs it."
        footer="With a network, an agent can fetch the project's own fix, so its runs say so and form entries of their own. A patch can print the oracle into the oracle's output: keep that to admins where the oracle must stay secret."
      >
        <ListTable
          label="Suites"
          className="min-w-2xl"
          headings={[
            "Suite",
            figures("Cases"),
            figures("Runnable"),
            figures("Prepared so far"),
            "Checks",
            "Agents",
            "Oracle output",
          ]}
        >
          {suites.map(({ id, name, cases, runnable, prepared, excluded, network, oracleOutputPublic }) => (
            <tr key={id}>
              <td>
                <Link href={`/leaderboards/${id}`} className="quiet-link font-medium">
                  {name}
                </Link>
                <Detail>{id}</Detail>
              </td>
              <td className="num">{count(cases)}</td>
              <td className="num">{count(runnable)}</td>
              <td className="num">{count(prepared)}</td>
              <td>
                <Link href={adminSuitePath(id)} className="link whitespace-nowrap">
                  {count(excluded)} excluded
                </Link>
              </td>
              <td>
                <ApiSwitch path={`admin/suites/${id}`} field="network" on={network} label="Have a network" />
              </td>
              <td>
                <ApiSwitch
                  path={`admin/suites/${id}`}
                  field="oracleOutputPublic"
                  on={oracleOutputPublic}
                  label="Public"
                />
              </td>
            </tr>
          ))}
        </ListTable>
      </Card>
      <Card
        id="add"
        title="Add a suite"
        description="In DDBench's layout or SWE-Misbehavior's. Its scripts run on the workers, so add only what you trust."
      >
        <AddSuiteForm />
      </Card>
      <WorkersCard workers={workers} />
    </AdminPage>
  );
}
