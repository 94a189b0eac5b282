import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { distance } from "../../src/map/grid";
import { eventually, joined, openGround, press, quickBalance, statusOf, textOf, unitsOn } from "./harness";

import { useStage } from "./stage";

const stage = useStage();

test("every way of selecting works, and the server takes every kind of order", async () => {
  await stage.serve();
  const { page } = await stage.visit();
  const army = (await unitsOn(page)).filter(({ kind, owner }) => owner !== 0 && kind !== "hall");
  const [worker, otherWorker] = army.filter(({ kind }) => kind === "worker");
  const selectedCount = () => page.evaluate(() => window.frontier.selection.actors().length);
  const activity = () => eventually(async () => (await unitsOn(page)).find(({ id }) => id === worker.id)?.activity);

  await page.mouse.move(200, 100);
  await page.mouse.down();
  await page.mouse.move(520, 390);
  await page.mouse.up();
  expect(await selectedCount()).toBe(army.length);
  await page.mouse.dblclick(worker.pixel.x, worker.pixel.y);
  expect(await textOf(page, "selected")).toBe(`${army.filter(({ kind }) => kind === "worker").length} workers`);
  await page.mouse.click(worker.pixel.x, worker.pixel.y);
  await page.keyboard.down("Shift");
  await page.mouse.click(otherWorker.pixel.x, otherWorker.pixel.y);
  await page.keyboard.up("Shift");
  expect(await selectedCount()).toBe(2);

  await page.keyboard.press("Control+Digit4");
  await page.keyboard.press("Comma");
  expect(await textOf(page, "selected")).toBe("1 archer · 2 soldiers");
  await page.keyboard.press("Digit4");
  expect(await textOf(page, "selected")).toBe("2 workers");

  const [soldier] = army.filter(({ kind }) => kind === "soldier");
  await page.keyboard.press("KeyF");
  await page.mouse.click(soldier.pixel.x, soldier.pixel.y);
  await activity().toBe("escort");
  await page.getByRole("button", { name: "Patrol" }).click();
  await page.mouse.click(500, 200);
  await activity().toBe("attack_move");
  await page.keyboard.press("KeyS");
  await activity().toBe("none");
  await page.locator("#minimap").click({ button: "right", position: { x: 20, y: 20 } });
  await activity().toBe("move");
  await page.keyboard.press("KeyS");
  await activity().toBe("none");

  await page.keyboard.press("KeyT");
  expect(await textOf(page, "notice")).toBe("Workshop: needs a barracks first");
  await page.keyboard.press("KeyH");
  await page.keyboard.press("Period");
  await press(page, "Wall");
  const ends = await openGround(page, 3);
  await page.mouse.move(ends.left.x, ends.left.y);
  await page.mouse.down();
  await page.mouse.move(ends.right.x, ends.right.y);
  await page.mouse.up();
  await eventually(async () => (await unitsOn(page)).filter(({ kind }) => kind === "wall").length).toBe(3);

  const focus = () => page.evaluate(() => window.frontier.camera.focus);
  const before = await focus();
  await page.locator("#minimap").click({ position: { x: 20, y: 20 } });
  expect(distance(await focus(), before)).toBeGreaterThan(30);
  expect(stage.errors).toEqual([]);
});

/** How many tiles the browser's database has as explored. */
const storedExploration = (page: Page) =>
  page.evaluate(
    () =>
      new Promise<number>((resolve) => {
        const opening = indexedDB.open("myriad");
        opening.onsuccess = () => {
          const all = opening.result.transaction("memories").objectStore("memories").getAll();
          all.onsuccess = () => {
            const plots: { explored: Uint8Array }[] = all.result[0]?.plots ?? [];
            resolve(plots.flatMap((plot) => [...plot.explored].filter((level) => level >= 208)).length);
          };
        };
      }),
  );

test("a reload keeps the player, the map and the hotkeys, and a new world is joined by choice", async () => {
  await stage.serve(quickBalance());
  const { page, player } = await stage.visit();
  const ids = async () => (await unitsOn(page)).flatMap(({ id, owner }) => (owner === player ? id : [])).sort();
  const army = await ids();
  await page.keyboard.press("KeyM");
  await press(page, "Hotkeys");
  await press(page, "Key for Select the army");
  await page.keyboard.press("KeyN");
  await press(page, "Done");

  // The army goes out of sight of home and comes back.
  const explored = () =>
    page.evaluate(
      () =>
        window.frontier.tileMap.exploredChunks(99).flatMap((plot) => [...plot.explored].filter((level) => level >= 208))
          .length,
    );
  const atFirst = await explored();
  await page.keyboard.press("KeyN");
  await page.locator("#minimap").click({ button: "right", position: { x: 20, y: 20 } });
  await eventually(explored).toBeGreaterThan(atFirst + 250);
  const goal = await page.evaluate(() => window.frontier.camera.toGround({ x: 360, y: 330 }));
  await page.mouse.click(360, 330, { button: "right" });
  // The army may also stand still between the two orders.
  const isBack = async () =>
    (await unitsOn(page))
      .filter(({ kind, owner }) => owner === player && (kind === "soldier" || kind === "archer"))
      .every((unit) => unit.activity !== "move" && distance(unit, goal) < 4);
  await eventually(isBack).toBe(true);
  await eventually(async () => (await explored()) - (await storedExploration(page))).toBe(0);
  const inTheEnd = await explored();

  await page.reload();
  expect(await joined(page)).toBe(player);
  await eventually(ids).toEqual(army);
  await eventually(explored).toBe(inTheEnd);
  await page.keyboard.press("KeyN");
  expect(await textOf(page, "selected")).toContain("2 soldiers");
  expect(stage.errors).toEqual([]);

  await stage.server.stop();
  await eventually(() => textOf(page, "trouble")).toContain("Not connected");
  await stage.serve(["--seed", "2"], stage.server.port);
  await page.getByText("This server does not know Guest").waitFor();
  await press(page, "Play as a new guest");
  await joined(page);
  expect((await statusOf(page))?.seed).toBe("2");
  expect(await textOf(page, "trouble")).toBe("");
});

test("a battle takes a few draw calls, and a hidden page keeps up with it and then takes orders", async () => {
  await stage.serve(["--scenario", "battle"]);
  const { page } = await stage.visit();
  await eventually(async () => (await unitsOn(page)).length).toBeGreaterThan(150);
  expect(await page.evaluate(() => window.frontierRenderer?.info.render.calls)).toBeLessThan(20);

  // As in a hidden tab, but that its timers never fire at all until it is shown again.
  const show = await page.evaluateHandle(() => {
    const { requestAnimationFrame, setTimeout } = window;
    const held: (() => void)[] = [];
    const hold = (call: (now: number) => void) => held.push(() => call(performance.now()));
    Object.assign(window, { requestAnimationFrame: hold, setTimeout: hold });
    return () => {
      Object.assign(window, { requestAnimationFrame, setTimeout });
      for (const call of held) call();
    };
  });
  const stoppedAt = (await statusOf(page))?.tick ?? 0;
  await eventually(async () => (await statusOf(page))?.tick).toBeGreaterThan(stoppedAt + 60);

  await show.evaluate((again) => again());
  const fleeing = () =>
    page.evaluate(() => window.frontier.selection.actors().filter(({ latest }) => latest.activity === "move").length);
  await page.keyboard.press("Comma");
  const fleeingBefore = await fleeing();
  await page.locator("#minimap").click({ button: "right", position: { x: 20, y: 20 } });
  await eventually(fleeing).toBeGreaterThan(fleeingBefore);
  expect((await statusOf(page))?.checksums).toBeGreaterThan(0);
  expect((await statusOf(page))?.mismatches).toBe(0);
  expect(stage.errors).toEqual([]);
});

test("a page with other rules than the server's reloads once, and then says so", async () => {
  await stage.serve();
  const page = await stage.open();
  let loads = 0;
  await page.route("**/*.wasm", async (route) => {
    ++loads;
    const module = await (await route.fetch()).body();
    // One of a unit's fields gets another name.
    module.write("fore_orders", module.indexOf("more_orders"));
    await route.fulfill({ body: module, contentType: "application/wasm" });
  });
  await page.goto(stage.server.url, { waitUntil: "commit" });
  await page.getByText("The server refused this page").waitFor();
  expect(loads).toBe(2);
});
