import type { ReactElement } from "react";
import { ApiButton } from "@/components/accounts/api-button";
import { ButtonLink } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { cx } from "@/components/ui/cx";
import { Facts } from "@/components/ui/facts";
import { listAdminNames } from "@/lib/accounts/users";
import { findOrigin } from "@/lib/benchmarks/registry";
import { findSuiteState } from "@/lib/suite-jobs/views";
import { AdminsOnly } from "./admins-only";

const anyOf = new Intl.ListFormat("en", { type: "disjunction" });

export function adminSuitePath(id: string): string {
  return `/admin/suites/${encodeURIComponent(id)}`;
}

export function SuiteNeeds({ needs }: { needs: Record<string, string> }): ReactElement {
  return <Facts className="text-[13px]" facts={Object.entries(needs).map(([label, value]) => ({ label, value }))} />;
}

function WhomToAsk({ admins }: { admins: string[] }): ReactElement {
  return (
    <p className="text-muted">
      {admins.length > 0 ? (
        `Only an admin can add it. Ask ${anyOf.format(admins)}.`
      ) : (
        <>
          Only an admin can add it, and there is none yet. <Code>faultline start</Code> prints the link that makes one.
        </>
      )}
    </p>
  );
}

interface AddSuiteProps {
  suite: { id: string; name: string };
  className?: string;
}

/**
 * For a suite with no case to run: what it needs, and then the button that adds it, or whom to ask. It is the same for
 * everyone, so a cached page can hold it.
 */
export async function AddSuite({ suite: { id, name }, className }: AddSuiteProps): Promise<ReactElement> {
  const [state, admins] = await Promise.all([findSuiteState(id, null), listAdminNames()]);
  const origin = findOrigin(id);
  const isAdding = state?.status === "adding";
  const page = adminSuitePath(id);
  const otherWay = isAdding ? "Follow its progress" : state?.status === "failed" ? "See why the last try failed" : null;
  return (
    <div role="group" aria-label={`Adding ${name}`} className={cx("flex flex-col gap-3 text-left", className)}>
      {isAdding ? (
        <p>Its cases are being added.</p>
      ) : (
        origin && (
          <>
            <p>
              {name}&rsquo;s cases are not bundled. They come from <Code>{origin.source}</Code>, and need:
            </p>
            <SuiteNeeds needs={origin.needs} />
          </>
        )
      )}
      <AdminsOnly otherwise={!isAdding && <WhomToAsk admins={admins} />}>
        <div className="flex flex-wrap gap-2">
          {origin && !isAdding && (
            <ApiButton
              method="POST"
              path="suites"
              body={{ name: id, source: origin.source, projects: origin.projects }}
              goTo={page}
              variant="primary"
            >
              Add {name}
            </ApiButton>
          )}
          <ButtonLink size="sm" href={page}>
            {otherWay ?? "Use another source"}
          </ButtonLink>
        </div>
      </AdminsOnly>
    </div>
  );
}
