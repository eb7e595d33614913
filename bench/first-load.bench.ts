import { gzipSync } from "node:zlib";
import { freePort } from "@/cli/startup/ports";
import { db } from "@/lib/storage/client";
import { storeRun } from "@/test/boards";
import { longTrial, storeTrial } from "@/test/long-trial";
import { spawnFaultline } from "@/test/process";
import { medianMilliseconds, measureMilliseconds, type Figure } from "./figure";

const BOARD = "/leaderboards/ddbench";
const PAGES = [
  "/",
  BOARD,
  `${BOARD}/grid`,
  `${BOARD}/by/language`,
  `${BOARD}/charts`,
  "/leaderboards/swe-misbehavior",
  "/compare",
  "/suites/ddbench",
  "/methods",
  "/submit",
];
const TIMINGS = 101;
const MANY_ENTRIES = 300;
const BEHAVIOUR = [
  "tokens",
  "steps",
  ...["steps_to_first_edit", "reads", "explores", "edits"].map((name) => `upstream.${name}`),
];

async function read(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response.text();
}

/** Every script that the page's HTML names, but for the polyfills that only browsers without modules fetch. */
async function scriptKilobytes(site: string, page: string): Promise<number> {
  const tags = (await read(site + page)).match(/<script [^>]*src="[^>]*>/g) ?? [];
  const sources = new Set(tags.filter((tag) => !/nomodule/i.test(tag)).map((tag) => /src="([^"]+)"/.exec(tag)?.[1]));
  if (sources.size === 0) throw new Error(`${page} names no script.`);
  let bytes = 0;
  for (const source of sources) bytes += gzipSync(await read(site + source)).length;
  return bytes / 1000;
}

async function firstLoad(site: string): Promise<Figure> {
  const id = await storeTrial(longTrial(30), "public");
  const { runId } = await db.trial.findUniqueOrThrow({ where: { id } });
  const pages = [...PAGES, `/runs/${runId}`, `/trials/${id}`];
  const sizes = await Promise.all(pages.map((page) => scriptKilobytes(site, page)));
  return {
    what: "First-load JavaScript of the heaviest public page, gzipped",
    value: Math.max(...sizes),
    unit: "kB",
    target: { atMost: 180 },
    detail: pages.map((page, index) => `${page} ${sizes[index]?.toFixed(0)}`).join(", "),
  };
}

async function caching(site: string): Promise<Figure> {
  let unique = 0;
  const uncached = await medianMilliseconds(TIMINGS, () => read(`${site}${BOARD}?fresh=${unique++}`));
  const cached = await medianMilliseconds(TIMINGS, () => read(site + BOARD));
  return {
    what: "The DDBench board rendered anew, against the same from the page cache",
    value: uncached / cached,
    unit: "×",
    detail: `${uncached.toFixed(1)} ms against ${cached.toFixed(1)} ms; medians of ${TIMINGS}`,
  };
}

async function freshness(site: string): Promise<Figure> {
  const model = "a newcomer";
  await read(site + BOARD);
  await storeRun({ suiteId: "ddbench", model, trial: () => "PASS" });
  const waited = await measureMilliseconds(async () => {
    while (!(await read(site + BOARD)).includes(model));
  });
  return {
    what: "From a run's end until the cached board shows it",
    value: waited / 1000,
    unit: "s",
    target: { atMost: 3 },
    detail: "The page is asked for again and again, from the moment that the run is counted",
  };
}

/** Its HTML, before compression, with every entry ranked in both modes on all 60 cases. */
async function chartsPage(site: string): Promise<Figure> {
  const measures = Object.fromEntries(BEHAVIOUR.map((name, index) => [name, 7 + index / 3]));
  for (let entry = 0; entry < MANY_ENTRIES; entry++) {
    await storeRun({
      suiteId: "ddbench",
      model: `model number ${entry}`,
      trial: ({ index, mode }) => ({
        verdict: (index * 7 + entry + mode.charCodeAt(0)) % 11 < entry % 9 ? "PASS" : "FAIL",
        costUsd: 0.1 + entry / 97,
        measures,
      }),
    });
  }
  const page = await read(`${site}${BOARD}/charts?tier=all`);
  if (!page.includes(`model number ${MANY_ENTRIES - 1}`)) throw new Error("The charts page lacks the last entry.");
  return {
    what: `The charts page of ${MANY_ENTRIES} entries, uncompressed`,
    value: Buffer.byteLength(page) / 1e6,
    unit: "MB",
    target: { atMost: 1 },
    detail: `${(gzipSync(page).length / 1000).toFixed(0)} kB gzipped`,
  };
}

export default async function measure(): Promise<Figure[]> {
  const instance = spawnFaultline(["start", "--json", "--no-worker"], { PORT: String(await freePort()) });
  try {
    const { url = "" } = await instance.ready();
    return [await firstLoad(url), await caching(url), await freshness(url), await chartsPage(url)];
  } finally {
    await instance.stop();
  }
}
