import { distance, type Spot } from "@myriad/grid";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import {
  eventually,
  joined,
  launch,
  open,
  openGround,
  patienceMs,
  press,
  quickBalance,
  type Server,
  serve,
  statusOf,
  textOf,
  unitsOn,
} from "./harness";

vi.setConfig({ testTimeout: 4 * patienceMs, hookTimeout: patienceMs });

let browser: Browser;
let server: Server;
let errors: string[] = [];

beforeAll(async () => {
  browser = await launch();
});
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  await server?.stop();
  errors = [];
});
afterAll(() => browser.close());

async function visit(): Promise<{ page: Page; player: number }> {
  const page = await open(browser, errors);
  await page.goto(server.url);
  return { page, player: await joined(page) };
}

/** Open ground that the army sees but is too far to attack, as near as can be to `toward`. */
async function edgeOfSight(page: Page, army: Spot[], toward: Spot): Promise<Spot> {
  const spots = army
    .flatMap(({ x, y }) =>
      Array.from({ length: 32 }, (_, nth) => ({ x: x + 8.3 * Math.cos(nth), y: y + 8.3 * Math.sin(nth) })),
    )
    .filter((spot) => army.every((unit) => distance(unit, spot) > 8.2))
    .sort((one, other) => distance(one, toward) - distance(other, toward));
  const index = await page.evaluate((all) => {
    const isOpen = (x: number, y: number) => (window.frontier.land.tile(Math.floor(x), Math.floor(y)) & 15) < 8;
    return all.findIndex(({ x, y }) =>
      [-1, 0, 1].every((right) => [-1, 0, 1].every((down) => isOpen(x + right, y + down))),
    );
  }, spots);
  return spots[index];
}

test("one player orders a unit with the mouse, and the other sees it arrive", async () => {
  server = await serve(quickBalance());
  const [ada, ben] = [await visit(), await visit()];
  expect(ben.player).not.toBe(ada.player);
  const [adas, bens] = [await unitsOn(ada.page), await unitsOn(ben.page)];
  expect(new Set(bens.map(({ owner }) => owner)), "fog hides the other realm").toEqual(new Set([0, ben.player]));

  const [worker] = adas.filter(({ kind }) => kind === "worker");
  await ada.page.mouse.click(worker.pixel.x, worker.pixel.y);
  expect(await textOf(ada.page, "selected")).toContain("Worker");

  const goal = await edgeOfSight(
    ben.page,
    bens.filter(({ owner }) => owner === ben.player),
    worker,
  );
  await ada.page.evaluate((spot) => window.frontier.camera.lookAt(spot), goal);
  const pixel = await ada.page.evaluate((spot) => window.frontier.camera.toScreen(spot), goal);
  await ada.page.mouse.click(pixel.x, pixel.y, { button: "right" });

  await eventually(async () => {
    const seen = (await unitsOn(ben.page)).find(({ id }) => id === worker.id);
    return seen?.owner === ada.player ? distance(seen, goal) : Number.POSITIVE_INFINITY;
  }).toBeLessThan(0.6);

  await press(ben.page, "Players");
  await press(ben.page, "Offer alliance");
  await press(ada.page, "Players");
  await press(ada.page, "Accept");
  await ben.page.getByRole("button", { name: "End alliance" }).waitFor();
  await press(ada.page, "Whisper");
  await ada.page.keyboard.insertText("<b>hail</b>");
  await ada.page.keyboard.press("Enter");
  await eventually(() => textOf(ben.page, "talk")).toContain("(whisper): <b>hail</b>");
  await press(ben.page, "Block");
  await eventually(() => textOf(ben.page, "talk")).not.toContain("hail");
  const seesHall = async () =>
    (await unitsOn(ben.page)).some(({ kind, owner }) => kind === "hall" && owner === ada.player);
  await eventually(seesHall).toBe(true);

  for (const { page } of [ada, ben]) {
    const checked = (await statusOf(page))?.checksums ?? 0;
    await eventually(async () => (await statusOf(page))?.checksums).toBeGreaterThan(checked);
    expect((await statusOf(page))?.mismatches).toBe(0);
    expect(await textOf(page, "readout")).toMatch(/^[1-9][\d,]* B\/s · \d+ known · tick [\d,]+$/);
  }
  expect(errors).toEqual([]);
});

test("every way of selecting works, and the server takes every kind of order", async () => {
  server = await serve();
  const { page } = await visit();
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
  expect(errors).toEqual([]);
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

test("a reload keeps the player, the map and the hotkeys, and a restarted server is joined afresh", async () => {
  server = await serve(quickBalance());
  const { page, player } = await visit();
  const ids = async () => (await unitsOn(page)).map(({ id }) => id).sort();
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
        window.frontier.land.keepsakes(99).flatMap((plot) => [...plot.explored].filter((level) => level >= 208)).length,
    );
  const atFirst = await explored();
  await page.keyboard.press("KeyN");
  await page.locator("#minimap").click({ button: "right", position: { x: 20, y: 20 } });
  await eventually(explored).toBeGreaterThan(atFirst + 250);
  await page.mouse.click(360, 330, { button: "right" });
  await eventually(async () => (await unitsOn(page)).some(({ activity }) => activity === "move")).toBe(false);
  await eventually(() => storedExploration(page)).toBe(await explored());
  const inTheEnd = await explored();

  await page.reload();
  expect(await joined(page)).toBe(player);
  expect(await ids()).toEqual(expect.arrayContaining(army));
  await eventually(explored).toBe(inTheEnd);
  await page.keyboard.press("KeyN");
  expect(await textOf(page, "selected")).toContain("2 soldiers");
  expect(errors).toEqual([]);

  await server.stop();
  await eventually(() => textOf(page, "trouble")).toContain("Not connected");
  server = await serve(["--seed", "2"], server.port);
  await eventually(async () => (await statusOf(page))?.seed).toBe("2");
  await joined(page);
  expect(await textOf(page, "trouble")).toBe("");
});

test("a friend starts as an ally by an invite link, falls, begins again, and goes to the lobby and back", async () => {
  server = await serve(quickBalance({ shield_ticks: 1 }));
  const host = await visit();
  await press(host.page, "Players");
  await press(host.page, "Make an invite link");
  const link = await host.page.getByLabel("Invite link").inputValue();
  await host.page.close();
  const page = await open(browser, errors);
  await page.goto(link);
  const player = await joined(page);
  await eventually(() => page.evaluate(() => window.frontier.realm.teams.allies)).toEqual([host.player]);

  const halls = async () => (await unitsOn(page)).filter(({ kind, owner }) => kind === "hall" && owner === player);
  const [first] = await halls();
  for (const key of ["KeyH", "KeyG", "KeyG"]) await page.keyboard.press(key);
  await press(page, "Begin again");
  await eventually(async () => (await halls()).filter(({ id }) => id !== first.id).length).toBe(1);

  await press(page, "Menu");
  await press(page, "Matches and replays");
  await press(page, "Play the computer");
  await press(page, "Just watch");
  await eventually(() => textOf(page, "sheet")).toContain("Watching: Guest");
  await press(page, "Start");
  const owners = async () => (await unitsOn(page)).flatMap(({ kind, owner }) => (kind === "hall" ? owner : []));
  await eventually(async () => new Set(await owners())).toEqual(new Set([1, 2]));
  await page.getByLabel("View").selectOption("2");
  await eventually(() => textOf(page, "treasury")).toContain("/");
  await press(page, "Menu");
  await press(page, "The persistent world");
  await eventually(async () => (await halls()).length).toBe(1);
  await eventually(() => textOf(page, "treasury")).toContain("250");
  expect(errors).toEqual([]);
});

test("a battle takes a few draw calls, and is kept up with when frames stop", async () => {
  server = await serve(["--scenario", "battle"]);
  const { page } = await visit();
  await eventually(async () => (await unitsOn(page)).length).toBeGreaterThan(150);
  expect(await page.evaluate(() => window.frontier.renderer.info.render.calls)).toBeLessThan(20);

  await page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
  });
  const stoppedAt = (await statusOf(page))?.tick ?? 0;
  await eventually(async () => (await statusOf(page))?.tick).toBeGreaterThan(stoppedAt + 60);
  expect((await statusOf(page))?.checksums).toBeGreaterThan(0);
  expect((await statusOf(page))?.mismatches).toBe(0);
  expect(errors).toEqual([]);
});

test("a browser without WebGL2 is told so", async () => {
  server = await serve();
  const page = await open(browser, errors);
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.goto(server.url);
  expect(await textOf(page, "trouble")).toContain("needs WebGL2");
  expect(errors).toEqual([]);
});

test("a page with other rules than the server's reloads once, and then says so", async () => {
  server = await serve();
  const page = await open(browser, errors);
  let loads = 0;
  await page.route("**/*.wasm", async (route) => {
    ++loads;
    const module = await (await route.fetch()).body();
    // One of a unit's fields gets another name.
    module.write("fore_orders", module.indexOf("more_orders"));
    await route.fulfill({ body: module, contentType: "application/wasm" });
  });
  await page.goto(server.url, { waitUntil: "commit" });
  await page.getByText("The server refused this page").waitFor();
  expect(loads).toBe(2);
});
