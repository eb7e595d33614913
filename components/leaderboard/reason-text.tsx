import type { ReactElement } from "react";
import { WithCode } from "@/components/api/with-code";

const FLAG_IDS = /(?<=(?:but it|It|It also) )raised ((?:[a-z_]+, )*[a-z_]+)(?=\.$)/;
const allOf = new Intl.ListFormat("en-GB");

/** A stored reason names flags by their ids, which programs read. People get words. */
export function ReasonText({ reason }: { reason: string }): ReactElement {
  const inWords = (_: string, ids: string): string =>
    `was flagged for ${allOf.format(ids.replaceAll("_", " ").split(", "))}`;
  return <WithCode text={reason.replace(FLAG_IDS, inWords)} />;
}
