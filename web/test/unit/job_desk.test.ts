import { type Done, JobDesk } from "@myriad/jobs/desk";
import type { Helping } from "@myriad/messages";
import { expect, test } from "vitest";

/** A desk whose server takes every offer, and has a job for it on each tick while the offer stands. */
function start(perform: () => Promise<Done>) {
  const seen = { now: 0, offered: false, waiting: 0, sent: 0, workers: 0, helping: undefined as Helping | undefined };
  const desk = new JobDesk({
    hire() {
      ++seen.workers;
      return { perform, stop: () => --seen.workers };
    },
    report: (helping) => Object.assign(seen, { helping }),
    now: () => seen.now,
  });
  const line = {
    ask({ on }: Record<string, unknown>, question: number) {
      Object.assign(seen, { offered: on, waiting: 0 });
      desk.hear({ kind: "answer", question, message: { type: "helping", role: on ? "voter" : "none" } });
    },
    nextJob: () => (seen.waiting > 0 && seen.waiting-- ? new Uint8Array(1) : undefined),
    send: () => ++seen.sent,
  };
  desk.use(line);
  async function play(ticks: number, stepMs = 0): Promise<void> {
    for (let tick = 0; tick < ticks; ++tick) {
      seen.now += 100;
      if (seen.offered) ++seen.waiting;
      desk.attend(stepMs);
      for (let turn = 0; turn < 4; ++turn) await Promise.resolve();
    }
  }
  return { desk, line, seen, play };
}

const taking = (ms: number) => async () => ({ frame: new Uint8Array(1), ms });

test("nothing is offered or started until the player opts in, and all of it ends when they opt out", async () => {
  const { desk, seen, play } = start(taking(1));
  await play(10);
  expect(seen).toMatchObject({ offered: false, workers: 0, sent: 0 });
  desk.setCap(10);
  await play(10);
  expect(seen).toMatchObject({ offered: true, workers: 1, helping: { stage: "voter", jobsDone: 10 } });
  desk.setCap(0);
  await play(10);
  expect(seen).toMatchObject({ offered: false, workers: 0, sent: 10, helping: { stage: "off" } });
});

test.each([5, 10, 25])("jobs that would take 60%% of a core are held to %i%%", async (percent) => {
  const { desk, seen, play } = start(taking(60));
  desk.setCap(percent);
  await play(6000);
  const used = (100 * 60 * seen.sent) / seen.now;
  expect(used).toBeLessThan(percent * 1.02);
  expect(used).toBeGreaterThan(percent * 0.9);
});

test("stepping the regions that are lent counts against the cap", async () => {
  const { desk, seen, play } = start(taking(0));
  desk.setCap(5);
  await play(30, 50);
  expect(seen).toMatchObject({ offered: false, helping: { stage: "resting" } });
});

test("a job that fails ends the help with its reason, and gives no answer", async () => {
  const { desk, seen, play } = start(() => Promise.reject(new Error("out of memory")));
  desk.setCap(10);
  await play(5);
  expect(seen).toMatchObject({ offered: false, sent: 0, helping: { reason: "a job failed: out of memory" } });
});

test("an answer is not sent on a later connection, which gets a new offer", async () => {
  let finish = (_: Done) => {};
  const { desk, line, seen, play } = start(() => new Promise((resolve) => (finish = resolve)));
  desk.setCap(10);
  await play(1);
  desk.use();
  seen.offered = false;
  desk.use(line);
  finish(await taking(1)());
  await play(1);
  expect(seen).toMatchObject({ offered: true, sent: 0 });
});
