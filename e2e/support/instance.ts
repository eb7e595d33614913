import { expect } from "@playwright/test";

/** The one-time admin link that start-up printed. DATABASE_URL is set too, so specs can use `db` and lib. */
export const setupUrl = () => process.env.FAULTLINE_E2E_SETUP_URL;

/** Waits until a baseline has run on a starter suite, and gives the run. */
export async function baselineRun(request, suite, agent) {
  let run;
  const status = async () => {
    const { items } = await (await request.get(`/api/v1/runs?suite=${suite}&limit=500`)).json();
    run = items.findLast((candidate) => candidate.suite === suite && candidate.agent === agent);
    return run?.status;
  };
  await expect.poll(status, { timeout: 480_000, intervals: [1000] }).toBe("done");
  return run;
}
