// A battle under enforced fog, as the page draws it.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { joined, statusOf } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

/** Over this many ticks: the longest step of any unit as a multiple of its speed, and how often one stood in a wall. */
function watchMotion(page: Page, ticks: number) {
  return page.evaluate((wanted) => {
    const { tracker, tileMap, realm } = window.frontier;
    const speeds = new Map(realm.catalogue.settings.units.map(({ name, speed }) => [name, speed / 256]));
    const observe = tracker.observe.bind(tracker);
    const found = { steps: 0, fastest: 0, inWalls: 0 };
    let first: number | undefined;
    let last = 0;
    return new Promise<typeof found>((resolve) => {
      tracker.observe = (sightings, tick, tickMs, now) => {
        first ??= tick;
        for (const { id, kind, x, y } of last === 0 ? [] : sightings) {
          const [actor, speed] = [tracker.actors.get(id), speeds.get(kind)];
          if (!actor || !speed || tick === last) continue;
          const step = Math.hypot(x - actor.latest.x, y - actor.latest.y) / (tick - last);
          found.steps += step > 0 ? 1 : 0;
          found.fastest = Math.max(found.fastest, step / speed);
          found.inWalls += (tileMap.tile(actor.x, actor.y) & 15) >= 8 ? 1 : 0;
        }
        last = tick;
        observe(sightings, tick, tickMs, now);
        if (tick >= first + wanted) resolve({ ...found });
      };
    });
  }, ticks);
}

test.each(["", "?streamed"])("no unit is drawn at over twice its speed or in a wall, at /%s", async (query) => {
  await stage.serve(["--scenario", "battle", "--units", "300"]);
  const page = await stage.open();
  await page.goto(`${stage.server.url}${query}`);
  await joined(page);
  const motion = await watchMotion(page, 120);
  expect(motion.steps).toBeGreaterThan(1000);
  expect(motion.fastest).toBeLessThanOrEqual(2);
  expect(motion.inWalls).toBe(0);
  expect(await statusOf(page)).toMatchObject({ mismatches: 0 });
  expect(stage.errors).toEqual([]);
});
