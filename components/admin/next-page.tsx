import type { ReactElement } from "react";
import { Link } from "@/components/ui/link";

export function NextPage({ query }: { query: Record<string, string> }): ReactElement {
  return (
    <Link href={`?${new URLSearchParams(query)}`} className="link">
      Older
    </Link>
  );
}
