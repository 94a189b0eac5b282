import { expect, test } from "vitest";
import { JobClient, type JobResult } from "../../src/jobs/job_client";
import type { Helping } from "../../src/net/messages";

/** A client whose server takes every offer, and has a job for it on each tick while the offer stands. */
function start(run: () => Promise<JobResult>) {
  const seen = { now: 0, offered: false, waiting: 0, sent: 0, workers: 0, helping: undefined as Helping | undefined };
  const jobs = new JobClient({
    startRunner() {
      ++seen.workers;
      return { run, stop: () => --seen.workers };
    },
    report: (helping) => Object.assign(seen, { helping }),
    now: () => seen.now,
  });
  const link = {
    ask({ on }: Record<string, unknown>, question: number) {
      Object.assign(seen, { offered: on, waiting: 0 });
      jobs.hear({ kind: "answer", question, message: { type: "helping", role: on ? "voter" : "none" } });
    },
    nextJob: () => (seen.waiting > 0 && seen.waiting-- ? new Uint8Array(1) : undefined),
    send: () => ++seen.sent,
  };
  jobs.use(link);
  async function play(ticks: number, stepMs = 0): Promise<void> {
    for (let tick = 0; tick < ticks; ++tick) {
      seen.now += 100;
      if (seen.offered) ++seen.waiting;
      jobs.afterFrame(stepMs);
      for (let turn = 0; turn < 4; ++turn) await Promise.resolve();
    }
  }
  return { jobs, link, seen, play };
}

const taking = (ms: number) => async () => ({ frame: new Uint8Array(1), ms });

test("nothing is offered or started until the player opts in, and all of it ends when they opt out", async () => {
  const { jobs, seen, play } = start(taking(1));
  await play(10);
  expect(seen).toMatchObject({ offered: false, workers: 0, sent: 0 });
  jobs.setCap(10);
  await play(10);
  expect(seen).toMatchObject({ offered: true, workers: 1, helping: { stage: "voter", jobsDone: 10 } });
  jobs.setCap(0);
  await play(10);
  expect(seen).toMatchObject({ offered: false, workers: 0, sent: 10, helping: { stage: "off" } });
});

test.each([5, 10, 25])("jobs that would take 60%% of a core are held to %i%%", async (percent) => {
  const { jobs, seen, play } = start(taking(60));
  jobs.setCap(percent);
  await play(6000);
  const used = (100 * 60 * seen.sent) / seen.now;
  expect(used).toBeLessThan(percent * 1.02);
  expect(used).toBeGreaterThan(percent * 0.9);
});

test("stepping the regions that are lent counts against the cap", async () => {
  const { jobs, seen, play } = start(taking(0));
  jobs.setCap(5);
  await play(30, 50);
  expect(seen).toMatchObject({ offered: false, helping: { stage: "resting" } });
});

test("a job that fails ends the help with its reason, and gives no answer", async () => {
  const { jobs, seen, play } = start(() => Promise.reject(new Error("out of memory")));
  jobs.setCap(10);
  await play(5);
  expect(seen).toMatchObject({ offered: false, sent: 0, helping: { reason: "a job failed: out of memory" } });
});

test("an answer is not sent on a later connection, which gets a new offer", async () => {
  let finish = (_: JobResult) => {};
  const { jobs, link, seen, play } = start(() => new Promise((resolve) => (finish = resolve)));
  jobs.setCap(10);
  await play(1);
  jobs.use();
  seen.offered = false;
  jobs.use(link);
  finish(await taking(1)());
  await play(1);
  expect(seen).toMatchObject({ offered: true, sent: 0 });
});
