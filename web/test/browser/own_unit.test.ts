// A copy of Frontier's balance and page gains a unit, with no code: entries in two TOML files, and art.
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { built, eventually, joined, marchMs, press, scratchFolder, statusOf, textOf, unitsOn } from "./harness";
import { playByJson } from "./json_player";
import { writeArt } from "./made_art";
import { coloursOn, hearRecordings } from "./senses";
import { useStage } from "./stage";

const ogre = `
[[units]]
name = "ogre"
role = "infantry"
health = 4000
speed = 4900
radius = 420
damage = 45
range = 300
reload = 10
alertness = 6500
trained_at = "hall"
cost = { food = 100 }
ticks = 10
`;

const manifest = `
version = 1

[kinds.ogre]
model = "ogre.gltf"
icon = "disc.svg"
animations = { move = "Walk", strike = "Smash", die = "Fall" }
sounds = { strike = "thud.wav" }

[kinds.archer]
model = "missing.glb"
`;

const stage = useStage();
const ogresOn = async (page: Page) => (await unitsOn(page)).filter(({ kind }) => kind === "ogre");
const motionsOn = (page: Page) => page.evaluate(() => Object.keys(window.frontier.realm.art.played.ogre ?? {}).sort());

test("a unit added with TOML and a glTF file is trained, drawn, fights and survives a restart", async () => {
  const copy = scratchFolder();
  const [balance, pageFolder] = [join(copy, "balance.toml"), join(copy, "page")];
  cpSync(built("../games/frontier/balance.toml"), balance);
  cpSync(built("page/frontier"), pageFolder, { recursive: true });
  appendFileSync(balance, ogre);
  writeArt(pageFolder, manifest);
  const flags = ["--balance", balance, "--page", pageFolder, "--data", join(copy, "data")];
  await stage.serve(flags);

  const aside = await stage.open();
  await aside.goto(`${stage.server.url}healthz`);
  const [rival, seen] = await playByJson(aside, { type: "login" }, { type: "look" }, { type: "drop_shield" });
  const [x, y] = (seen.entities as { kind: string; at: number[] }[]).find(({ kind }) => kind === "hall")?.at ?? [];
  const rivalsHall = { x: x / 1000, y: y / 1000 };

  const page = await stage.open();
  const thuds = await hearRecordings(page);
  await page.goto(stage.server.url);
  await joined(page);
  await press(page, "Players");
  await press(page, "Drop the shield");
  await page.keyboard.press("Escape");
  await eventually(() => textOf(page, "broken-art")).toContain("archer: missing.glb: the server answered 404");
  await eventually(async () => (await coloursOn(page)).magenta).toBeGreaterThan(5);
  expect((await coloursOn(page)).green).toBe(0);

  await page.keyboard.press("KeyH");
  const icon = page.getByRole("button", { name: "Ogre" }).locator("img");
  await eventually(() => icon.getAttribute("src")).toMatch(/^blob:/);
  await press(page, "Ogre");
  await eventually(async () => (await ogresOn(page)).length).toBe(1);
  await eventually(async () => (await coloursOn(page)).green).toBeGreaterThan(20);

  const [{ id, pixel }] = await ogresOn(page);
  await page.mouse.click(pixel.x, pixel.y);
  expect(await textOf(page, "selected")).toContain("Ogre");
  await page.evaluate((spot) => window.frontier.camera.lookAt(spot), rivalsHall);
  const goal = await page.evaluate((hall) => window.frontier.camera.toScreen({ ...hall, y: hall.y + 3 }), rivalsHall);
  await page.mouse.click(goal.x, goal.y, { button: "right" });
  await eventually(() => motionsOn(page), marchMs).toEqual(expect.arrayContaining(["idle", "move", "strike"]));
  await eventually(thuds).toBeGreaterThan(0);
  const isHurt = (player: number) =>
    [...window.frontier.tracker.actors.values()].some(
      ({ latest }) => latest.owner === player && latest.health < latest.mostHealth,
    );
  await page.waitForFunction(isHurt, Number(rival.player), { polling: 100 });

  await stage.server.stop();
  await eventually(() => textOf(page, "trouble")).toContain("Not connected");
  await stage.serve(flags, stage.server.port);
  await page.reload();
  await joined(page);
  await eventually(async () => (await ogresOn(page)).map((unit) => unit.id)).toEqual([id]);
  await page.evaluate((spot) => window.frontier.camera.lookAt(spot), (await ogresOn(page))[0]);
  await eventually(async () => (await coloursOn(page)).green).toBeGreaterThan(20);
  expect((await statusOf(page))?.mismatches).toBe(0);
  expect(stage.errors.filter((error) => !/404|WebSocket/.test(error))).toEqual([]);
});
