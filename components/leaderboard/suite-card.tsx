import type { ReactElement } from "react";
import { AddSuite } from "@/components/admin/add-suite";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Facts } from "@/components/ui/facts";
import { paths, withParams } from "@/lib/leaderboards/query";
import type { SuiteListing } from "@/lib/leaderboards/suite";
import { count } from "@/lib/support/format";
import { StarterBadge } from "./suite-frame";

function describeCases({ caseCount, runnableCount }: SuiteListing): string {
  if (caseCount === 0) return "not added yet";
  if (runnableCount === caseCount) return count(caseCount);
  return `${count(caseCount)} catalogued, ${runnableCount === 0 ? "none added yet" : `${count(runnableCount)} added`}`;
}

export function SuiteCard({ suite }: { suite: SuiteListing }): ReactElement {
  const { id, name, description, benchmark, starter, published, runnableCount } = suite;
  return (
    <Card
      title={name}
      description={description || benchmark.description}
      actions={starter ? <StarterBadge /> : published && <Badge>published results</Badge>}
    >
      <Facts
        facts={[
          { label: "Id", value: <Code>{id}</Code> },
          { label: "Benchmark", value: benchmark.label },
          { label: "Cases", value: describeCases(suite) },
        ]}
      />
      <div className="mt-4 flex flex-wrap gap-2">
        <ButtonLink size="sm" href={paths.board(id)}>
          Leaderboard
        </ButtonLink>
        <ButtonLink size="sm" href={paths.catalogue(id)}>
          Cases
        </ButtonLink>
        {runnableCount > 0 && (
          <ButtonLink size="sm" href={withParams("/submit", { suite: id })}>
            Run a model on it
          </ButtonLink>
        )}
      </div>
      {runnableCount === 0 && <AddSuite suite={suite} className="mt-4 border-t pt-4" />}
    </Card>
  );
}
