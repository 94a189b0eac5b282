// The npm package as an author gets it: packed, installed in a new Vite project, typed, built, served and played.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Game } from "@myriad/web";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { distance } from "../../src/map/grid";
import { listen, violations } from "./by_ear";
import { built, eventually, myriad, press, textOf } from "./harness";
import { writeArt } from "./made_art";
import { coloursOn, hearRecordings } from "./senses";
import { useStage } from "./stage";

declare global {
  interface Window {
    game: Game;
  }
}

const source = `
import { play } from "@myriad/web";
import type { Schema } from "./schema.js";

const game = play<Schema>({
  title: "Errand",
  about: "Walk one worker about.",
  avatar: "worker",
  art: "art/art.toml",
  goTo: (to, me) => ({ type: "move", units: [me.id], to }),
  actions: [
    { label: "Stop", key: "Space", command: (me) => ({ type: "stop", units: [me.id] }) },
    { label: "Demolish", key: "KeyR", command: (me) => ({ type: "demolish", building: me.id }) },
  ],
  status: (_, game) => \`\${game.briefing.treasury?.goods.wood} wood, \${game.settings?.units.length} sorts\`,
});
Object.assign(window, { game });
`;

const manifest = `
version = 1
kinds.worker = { model = "ogre.gltf", scale = 0.6, animations = { move = "Walk" } }
kinds.soldier = { texture = "disc.svg", icon = "disc.svg" }
kinds.archer = { model = "cut.gltf" }
kinds.hall = { model = "ogre.gltf", animations = { idle = "Dance" } }
kinds.orchard = { shape = "tree" }
events.stop = { sound = "thud.wav" }
events.move = { sound = "disc.svg" }
`;

const stage = useStage();
const project = mkdtempSync(join(tmpdir(), "myriad-vite-"));
const tool = (name: string) => built(`../web/node_modules/.bin/${name}`);
const run = (program: string, args: string[], input?: string) =>
  execFileSync(program, args, { cwd: project, encoding: "utf8", input, maxBuffer: 2 ** 26 });
const write = (name: string, text: string) => writeFileSync(join(project, name), text);

beforeAll(() => {
  write("package.json", '{ "private": true, "type": "module" }');
  const tarball = run("npm", ["pack", "--silent", built("sdk")]).trim();
  run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`]);
  write("schema.ts", run("npx", ["--offline", "myriad-types"], run(myriad, ["schema"])));
  write("index.html", '<!doctype html><script type="module" src="main.ts"></script>');
  write("main.ts", source);
  mkdirSync(join(project, "public"));
  cpSync(built("wasm/myriad-client.wasm"), join(project, "public/myriad-client.wasm"));
  writeArt(join(project, "public"), manifest);
  run(tool("vite"), ["build", "--logLevel", "error"]);
});
afterAll(() => rmSync(project, { recursive: true }));

const me = (page: Page) => page.evaluate(() => window.game.me ?? { x: 0, y: 0, activity: "" });
const serve = (...flags: string[]) => stage.serve(["--page", join(project, "dist"), ...flags]);

async function walkByKeys(page: Page): Promise<void> {
  await page.waitForFunction(() => window.game?.me);
  const before = await me(page);
  await page.keyboard.down("ArrowDown");
  await eventually(async () => (await me(page)).y - before.y).toBeGreaterThan(1.5);
  await page.keyboard.up("ArrowDown");
}

test("the generated types take the game's commands, and refuse a wrong name or field", () => {
  write("wrong_name.ts", source.replace('"move"', '"fly"'));
  write("wrong_field.ts", source.replace("building: me.id", "building: 7"));
  const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"];
  const { stdout } = spawnSync(tool("tsc"), [...flags, "main.ts", "wrong_name.ts", "wrong_field.ts"], {
    cwd: project,
    encoding: "utf8",
  });
  expect([...new Set(stdout.match(/^\S+\.ts(?=\()/gm))].sort()).toEqual(["wrong_field.ts", "wrong_name.ts"]);
  const refused = spawnSync("npx", ["--offline", "myriad-types"], { cwd: project, input: "[]", encoding: "utf8" });
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("myriad schema")]);
});

test("a predicted world is drawn with its art, and what is broken shows as a named placeholder", async () => {
  await serve("--fog", "open");
  const page = await stage.open();
  const recordings = await hearRecordings(page);
  await page.goto(stage.server.url);
  await eventually(() => page.evaluate(() => ({ ...window.game?.drawn }))).toMatchObject({
    worker: "model",
    soldier: "card",
    archer: "placeholder",
    hall: "placeholder",
  });
  expect(Math.min(...Object.values(await coloursOn(page)))).toBeGreaterThan(5);
  await eventually(async () => (await page.locator("#broken-art li").allTextContents()).sort()).toEqual([
    expect.stringMatching(/^archer: cut.gltf: it is not a usable glTF file/),
    'hall: ogre.gltf: it has no animation "Dance"; it has Idle, Walk, Smash, Fall',
    expect.stringMatching(/^kinds.orchard.shape: found "tree", expected one of figure/),
    expect.stringMatching(/^move: disc.svg: /),
  ]);
  await eventually(() => textOf(page, "status")).toMatch(/^\d+ wood, \d+ sorts · Health/);

  const before = await me(page);
  const pixel = await page.evaluate(({ x, y }) => window.game.pixelOf({ x, y: y + 3 }), before);
  await page.mouse.click(pixel.x, pixel.y);
  await eventually(async () => distance(await me(page), { x: before.x, y: before.y + 3 })).toBeLessThan(1.2);
  await press(page, "Stop");
  await eventually(recordings).toBeGreaterThan(0);
  await eventually(() => page.evaluate(() => window.game.status?.checksums)).toBeGreaterThan(0);
  expect(await page.evaluate(() => window.game.status?.mismatches)).toBe(0);
  expect(stage.errors).toEqual([]);
});

test("a streamed world is played by ear, and every screen passes axe-core", async () => {
  await serve();
  const page = await stage.open();
  const player = await listen(page);
  await page.goto(stage.server.url);
  await player.hear(/Errand. Walk one worker about. H explains the keys./);
  await player.askUntil("KeyL", /Worker: \d+, the nearest/);
  expect(await player.ask("KeyQ")).toMatch(/^At \d+, \d+, on \w+\./);
  await walkByKeys(page);
  await player.askUntil("KeyK", /^Your archer, \d+ tiles? [a-z-]+, health/);
  expect(await player.ask("Enter")).toBe("Going to your archer.");
  await eventually(() => textOf(page, "target")).toMatch(/^Your archer, (here|[12] tile)/);
  // The author took R from the radar, and the server refuses what it sends.
  expect(await player.ask("KeyR")).toMatch(/building|yours/);
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press("KeyH");
  await page.getByText("Z: Sweep the radar").waitFor();
  expect(await violations(page)).toEqual([]);
  expect(stage.errors).toEqual([]);
});

test("under lockstep the page leads through the lobby into a match", async () => {
  await serve("--delivery", "lockstep");
  const page = await stage.open();
  await listen(page);
  await page.goto(stage.server.url);
  await press(page, "Play the computer");
  // On a random map, something might be in the avatar's way.
  await page.getByLabel("Seed").fill("5");
  await page.keyboard.press("Enter");
  await page.locator('[aria-label="Seed"][value="5"]').waitFor();
  await press(page, "Start");
  await walkByKeys(page);
  expect(await page.evaluate(() => window.game.status?.mode)).toBe("match");
  expect(stage.errors).toEqual([]);
});
