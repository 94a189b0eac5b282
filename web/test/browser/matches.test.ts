// These read the page to find what to click, as a player's eyes would, but act only through the mouse and the keys.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import {
  eventually,
  joined,
  myriad,
  openGround,
  press,
  quickBalance,
  scratchFolder,
  statusOf,
  textOf,
  unitsOn,
} from "./harness";
import { useStage } from "./stage";

const stage = useStage();

async function enterLobby(flags: string[]): Promise<Page> {
  await stage.serve(flags);
  const page = await stage.open();
  await page.goto(`${stage.server.url}#lobby`);
  return page;
}

async function click(page: Page, kind: string, button: "left" | "right" = "left"): Promise<void> {
  const [{ pixel }] = (await unitsOn(page)).filter((thing) => thing.kind === kind);
  await page.mouse.click(pixel.x, pixel.y, { button });
}

async function attackTheGoldMark(page: Page): Promise<void> {
  const found = await page.waitForFunction(() => {
    const minimap = document.querySelector("#minimap") as HTMLCanvasElement;
    const { data } = (minimap.getContext("2d") as CanvasRenderingContext2D).getImageData(
      0,
      0,
      minimap.width,
      minimap.height,
    );

    const marked = [...new Uint32Array(data.buffer).entries()].filter(([, colour]) => colour === 0xff00e0ff);
    const [at] = marked[marked.length >> 1] ?? [];
    const scale = minimap.clientWidth / minimap.width;
    const { left, top } = minimap.getBoundingClientRect();
    return at && { x: left + 1 + (at % minimap.width) * scale, y: top + 1 + (at / minimap.width) * scale };
  });
  await page.keyboard.press("Comma");
  await page.keyboard.press("KeyA");
  const { x, y } = (await found.jsonValue()) as { x: number; y: number };
  await page.mouse.click(x, y);
}

test("from the lobby, through gathering, building, training and a nature power, to victory", async () => {
  const page = await enterLobby(quickBalance());
  const objective = (text: string) => eventually(() => textOf(page, "objective")).toContain(text);
  const build = async (key: string, width: number) => {
    await page.keyboard.press("Period");
    await page.keyboard.press(key);
    const { middle } = await openGround(page, width);
    await page.mouse.click(middle.x, middle.y);
  };
  await press(page, "Learn to play");
  await joined(page);

  await objective("Select your workers");
  const [worker] = (await unitsOn(page)).filter(({ kind }) => kind === "worker");
  await page.mouse.dblclick(worker.pixel.x, worker.pixel.y);
  await objective("Gather");
  const food = Number(await textOf(page, "food"));
  await click(page, "orchard", "right");
  await eventually(async () => Number(await textOf(page, "food"))).toBeGreaterThan(food);

  await objective("Train another worker");
  await page.keyboard.press("KeyH");
  await press(page, "Worker");
  await objective("Build a house");
  await build("KeyQ", 2);
  await objective("Build a barracks");
  await page.getByRole("button", { name: "Idle workers" }).waitFor();
  await build("KeyE", 3);
  await objective("Have four soldiers");
  await eventually(async () => {
    await page.keyboard.press("BracketRight");
    if ((await textOf(page, "selected")) === "Barracks") await page.keyboard.press("KeyQ");
    return textOf(page, "objective");
  }).toContain("Take the holy site");
  await attackTheGoldMark(page);
  await objective("Call on a nature power");
  await page.locator("#powers button:not(.barred)").first().click();
  await page.mouse.click(360, 220);
  await objective("Destroy the bandits' camp");
  await eventually(async () => {
    if (await page.locator("#dialog").isVisible()) return textOf(page, "dialog");
    await attackTheGoldMark(page);
    return "";
  }).toContain("Victory");
  expect(stage.errors).toEqual([]);
});

test("a browser and native bots end a match with one hash, and its replay seeks both ways", async () => {
  const page = await enterLobby(["--delivery", "lockstep", "--data", scratchFolder(), ...quickBalance()]);
  await press(page, "New room");
  await page.getByLabel("Seed").fill("5");
  await page.keyboard.press("Enter");
  await page.locator('[aria-label="Seed"][value="5"]').waitFor();
  await press(page, "Add a seat");
  await press(page, "Open it");
  await eventually(() => textOf(page, "dialog")).toContain("3. Open");
  for (const seat of [2, 3]) {
    await page.getByLabel(`Team of seat ${seat}`).selectOption("1");
    await page.locator(`[aria-label="Team of seat ${seat}"] [value="1"][selected]`).waitFor({ state: "attached" });
  }
  const [, code] = (await page.getByLabel("Invite link").inputValue()).split("#room=");
  const url = `ws://127.0.0.1:${stage.server.port}/ws`;
  const bots = promisify(execFile)(myriad, [
    "bots",
    "--url",
    url,
    "--room",
    code,
    "--count",
    "2",
    "--seconds",
    "600",
    "--json",
  ]);
  bots.catch(() => {});
  onTestFinished(() => void bots.child.kill());
  await eventually(() => textOf(page, "dialog")).toContain("3. Guest");
  await press(page, "Start");
  expect(await joined(page)).toBe(1);

  await page.keyboard.press("Shift+Period");
  await click(page, "grove", "right");
  await eventually(async () => (await unitsOn(page)).some(({ activity }) => activity === "gather")).toBe(true);
  await page.reload();
  expect(await joined(page), "a reload returns to the seat").toBe(1);
  await page.keyboard.press("KeyK");
  await eventually(() => textOf(page, "paused")).toContain("Paused by Guest");
  await page.keyboard.press("KeyK");
  await eventually(() => textOf(page, "paused")).toBe("");
  await page.keyboard.press("KeyM");
  await press(page, "Resign");
  await eventually(() => textOf(page, "dialog")).toContain("Defeat");

  const report = JSON.parse((await bots).stdout);
  expect(report).toMatchObject({ mismatches: 0, hash: await textOf(page, "hash") });
  expect(report.orders).toBeGreaterThan(0);
  await eventually(async () => (await statusOf(page))?.hash).toBe(report.hash);
  const { tick: lastTick = 0, mismatches } = (await statusOf(page)) ?? {};
  expect(mismatches).toBe(0);

  const file = join(scratchFolder(), "own.replay");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the replay").click()]);
  await download.saveAs(file);
  await press(page, "Watch the replay");
  await press(page, "Pause");
  const seek = async (key: string, tick: number) => {
    await page.getByLabel("Position").press(key);
    await eventually(async () => (await statusOf(page))?.tick).toBe(tick);
    return (await statusOf(page))?.hash;
  };
  expect(await seek("End", lastTick)).toBe(report.hash);
  expect(await seek("Home", 0)).not.toBe(report.hash);
  expect(await seek("End", lastTick)).toBe(report.hash);
  const owners = async () =>
    [...new Set((await unitsOn(page)).filter(({ kind }) => kind === "hall").map(({ owner }) => owner))].sort();
  expect(await owners()).toEqual([1, 2, 3]);
  await page.getByLabel("View").selectOption("2");
  await eventually(owners).toEqual([2, 3]);

  await press(page, "Menu");
  await press(page, "Matches and replays");
  const notAReplay = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("milk, eggs") };
  await page.getByLabel("Replay file").setInputFiles(notAReplay);
  await eventually(() => textOf(page, "dialog")).toContain("Cannot play notes.txt: ");
  await page.getByLabel("Replay file").setInputFiles(file);
  await page.getByLabel("Speed").selectOption("3200");
  await eventually(async () => (await statusOf(page))?.hash).toBe(report.hash);
  expect(stage.errors).toEqual([]);
});

test("a second window sees a match late, or one side live once that side allows it", async () => {
  const host = await enterLobby(["--ephemeral", ...quickBalance()]);
  await press(host, "New room");
  await eventually(() => textOf(host, "dialog")).toContain("each player is sent only their own view");
  const link = await host.getByLabel("Invite link").inputValue();
  const spectator = await stage.open();
  await spectator.goto(link);
  await press(spectator, "Just watch");
  await host.getByLabel("Fog").selectOption("lockstep");
  await eventually(() => textOf(spectator, "dialog")).toContain("Lockstep: every player is sent the whole match");
  await host.getByLabel("Fog").selectOption("views");
  await eventually(() => textOf(spectator, "dialog")).toContain("The server enforces the fog");
  await press(host, "Start");
  expect(await joined(host)).toBe(1);

  const halls = async (page: Page) =>
    (await unitsOn(page)).filter(({ kind }) => kind === "hall").map(({ owner }) => owner);
  await eventually(() => halls(host)).toEqual([1]);
  await eventually(async () => (await statusOf(host))?.tick).toBeGreaterThan(10);
  expect(await statusOf(host)).toMatchObject({ mode: "match", hash: "", mismatches: 0 });
  await spectator.reload();
  await eventually(() => textOf(spectator, "watch")).toContain("Everyone's view, 120 seconds behind");
  await eventually(() => statusOf(spectator)).toMatchObject({ tick: 0, player: 0 });
  await eventually(() => textOf(spectator, "watch")).toContain("Nothing moves until the match is 120 seconds old.");
  expect(await textOf(spectator, "watch")).not.toContain("live");

  await host.keyboard.press("KeyM");
  await host.getByLabel("Watching my side live").press("ArrowDown");
  await eventually(() => textOf(spectator, "watch")).toContain("live");
  await spectator.getByLabel("View").press("End");
  await eventually(async () => (await statusOf(spectator))?.tick).toBeGreaterThan(10);
  await eventually(() => halls(spectator)).toEqual([1]);
  await host.getByLabel("Watching my side live").press("ArrowUp");
  await eventually(() => statusOf(spectator)).toMatchObject({ tick: 0, player: 0 });
  expect(stage.errors).toEqual([]);
});
