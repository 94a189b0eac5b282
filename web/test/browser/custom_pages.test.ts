// Custom pages, away from the engine's folder, built in each of the two ways that an author has.
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { violations } from "./by_ear";
import { realmOn } from "./every_page";
import { built, eventually, scratchFolder, textOf } from "./harness";
import { useStage } from "./stage";

const stage = useStage();
const modules = built("../web/node_modules");

function copyOfView(game: string): string {
  const view = scratchFolder();
  cpSync(built(`../games/${game}/view`), view, { recursive: true });
  return view;
}

/** As a Vite project of the author's own. Returns the folder to serve. */
function buildWithPackage(view: string, libraries: string[]): string {
  cpSync(built("sdk"), join(view, "node_modules/@myriad/web"), { recursive: true });
  mkdirSync(join(view, "node_modules/@types"));
  for (const name of [...libraries, "vite"]) symlinkSync(join(modules, name), join(view, "node_modules", name));
  const run = (tool: string, flags: string) =>
    spawnSync(join(modules, ".bin", tool), flags.split(" "), { cwd: view, encoding: "utf8" });
  const typing = "--strict --noEmit --skipLibCheck --target es2022 --module preserve --types vite/client main.ts";
  expect(run("tsc", typing)).toMatchObject({ status: 0, stdout: "" });
  expect(run("vite", "build --logLevel error")).toMatchObject({ status: 0, stderr: "" });
  return join(view, "dist");
}

async function openServed(game: string, folder: string) {
  cpSync(built("wasm/myriad-client.wasm"), join(folder, "myriad-client.wasm"));
  await stage.serve(["--game", game, "--page", folder]);
  const page = await stage.open();
  await page.goto(stage.server.url);
  return page;
}

async function expectToPlay(game: string, folder: string): Promise<void> {
  const page = await openServed(game, folder);
  await realmOn(page);
  await page.waitForFunction(() => (window.frontierRenderer ?? window.drift.picture?.renderer)?.info.render.calls);
  expect(await page.locator("#trouble").evaluate((line) => getComputedStyle(line).position)).toBe("fixed");
  expect(stage.errors).toEqual([]);
}

test.each(["frontier", "drift"])(
  "a copy of %s's view is typed, built and played with the npm package",
  async (game) => {
    const view = copyOfView(game);
    await expectToPlay(game, buildWithPackage(view, ["three", "@types/three", "smol-toml"]));
  },
);

test("VIEW builds a copy of Frontier's view, and refuses one that imports what is not exported", async () => {
  const [view, out] = [copyOfView("frontier"), scratchFolder()];
  const env = { ...process.env, NODE_ENV: "production", MYRIAD_VIEW: view, MYRIAD_OUT: out };
  const build = () => execFileSync("npm", ["--prefix", built("../web"), "run", "build"], { env, stdio: "pipe" });
  build();
  await expectToPlay("frontier", out);

  appendFileSync(join(view, "main.ts"), 'import "@myriad/web/map/grid";');
  expect(build).toThrow(/@myriad\/web\/map\/grid/);
});

test("the manual's custom page joins, counts and chats, with no three.js", async () => {
  const [, section] = readFileSync(built("../docs/authors/pages.md"), "utf8").split("\n## A custom page\n");
  const [html, script] = [...section.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
  const view = scratchFolder();
  writeFileSync(join(view, "index.html"), html);
  writeFileSync(join(view, "main.ts"), script);
  const page = await openServed("frontier", buildWithPackage(view, []));
  await eventually(() => textOf(page, "count")).toMatch(/^[1-9]\d* in sight$/);
  await page.keyboard.press("KeyT");
  await page.keyboard.type("hello\n");
  await eventually(() => page.getByRole("log").innerText()).toMatch(/^Guest \d+: hello$/);
  await page.locator("#account").click();
  await page.getByText("You are a guest").waitFor();
  expect(await violations(page)).toEqual([]);
});
