import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { distance, type Spot } from "../../src/map/grid";
import { violations } from "./by_ear";
import { eventually, joined, marchMs, press, quickBalance, statusOf, textOf, unitsOn } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

/** Open ground that the army sees but is too far to attack, as near as can be to `toward`. */
async function edgeOfSight(page: Page, army: Spot[], toward: Spot): Promise<Spot> {
  const spots = army
    .flatMap(({ x, y }) =>
      Array.from({ length: 32 }, (_, nth) => ({ x: x + 8.3 * Math.cos(nth), y: y + 8.3 * Math.sin(nth) })),
    )
    .filter((spot) => army.every((unit) => distance(unit, spot) > 8.2))
    .sort((one, other) => distance(one, toward) - distance(other, toward));
  const index = await page.evaluate((all) => {
    const isOpen = (x: number, y: number) => (window.frontier.tileMap.tile(Math.floor(x), Math.floor(y)) & 15) < 8;
    return all.findIndex(({ x, y }) =>
      [-1, 0, 1].every((right) => [-1, 0, 1].every((down) => isOpen(x + right, y + down))),
    );
  }, spots);
  return spots[index];
}

test("one player orders a unit with the mouse, and the other sees it arrive", async () => {
  await stage.serve(quickBalance());
  const [ada, ben] = [await stage.visit(), await stage.visit()];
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
  }, marchMs).toBeLessThan(0.6);

  await press(ben.page, "Players");
  await press(ben.page, "Offer alliance");
  await press(ada.page, "Players");
  await press(ada.page, "Accept");
  await ben.page.getByRole("button", { name: "End alliance" }).waitFor();
  await press(ada.page, "Whisper");
  await ada.page.keyboard.insertText("<b>hail</b>");
  await ada.page.keyboard.press("Enter");
  await eventually(() => textOf(ben.page, "chat")).toContain("(whisper): <b>hail</b>");
  await press(ben.page, "Block");
  await eventually(() => textOf(ben.page, "chat")).not.toContain("hail");
  const seesHall = async () =>
    (await unitsOn(ben.page)).some(({ kind, owner }) => kind === "hall" && owner === ada.player);
  await eventually(seesHall).toBe(true);

  for (const { page } of [ada, ben]) {
    const checked = (await statusOf(page))?.checksums ?? 0;
    await eventually(async () => (await statusOf(page))?.checksums).toBeGreaterThan(checked);
    expect((await statusOf(page))?.mismatches).toBe(0);
    expect(await textOf(page, "readout")).toMatch(/^[1-9][\d,]* B\/s · \d+ known · tick [\d,]+$/);
  }
  expect(stage.errors).toEqual([]);
});

test("a friend starts as an ally by an invite link, falls, begins again, and goes to the lobby and back", async () => {
  await stage.serve(quickBalance({ shield_ticks: 1 }));
  const host = await stage.visit();
  await press(host.page, "Players");
  await press(host.page, "Make an invite link");
  const link = await host.page.getByLabel("Invite link").inputValue();
  await host.page.close();
  const page = await stage.open();
  await page.goto(link);
  const player = await joined(page);
  await eventually(() => page.evaluate(() => window.frontier.realm.teams.allies)).toEqual([host.player]);

  const halls = async () => (await unitsOn(page)).filter(({ kind, owner }) => kind === "hall" && owner === player);
  const [first] = await halls();
  for (const key of ["KeyH", "KeyG", "KeyG"]) await page.keyboard.press(key);
  await page.getByText("Your realm has fallen").waitFor();
  expect(await violations(page)).toEqual([]);
  await press(page, "Begin again");
  await eventually(async () => (await halls()).filter(({ id }) => id !== first.id).length).toBe(1);

  await press(page, "Menu");
  await press(page, "Matches and replays");
  await press(page, "Play the computer");
  await press(page, "Just watch");
  await eventually(() => textOf(page, "dialog")).toContain("Watching: Guest");
  await press(page, "Start");
  const owners = async () => (await unitsOn(page)).flatMap(({ kind, owner }) => (kind === "hall" ? owner : []));
  await eventually(async () => new Set(await owners())).toEqual(new Set([1, 2]));
  await page.getByLabel("View").selectOption("2");
  await eventually(() => textOf(page, "treasury")).toContain("/");
  await press(page, "Menu");
  await press(page, "The persistent world");
  await eventually(async () => (await halls()).length).toBe(1);
  await eventually(() => textOf(page, "treasury")).toContain("250");
  expect(stage.errors).toEqual([]);
});
