// docs/authors/tutorial.md, followed to the letter with an installed engine.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  attempt,
  checkout,
  edit,
  huntGems,
  install,
  onPage,
  openPage,
  start,
  succeed,
  walkEast,
} from "./authoring.mjs";
import { logIn, scratchFolder } from "./serving.mjs";

const tutorial = readFileSync(join(checkout, "docs/authors/tutorial.md"), "utf8");
const blocks = (language) =>
  [...tutorial.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

function apply(folder, diff) {
  const [, file, hunks] = diff.match(/^# (.*?)\n(.*)/s);
  const side = (hunk, other) => hunk.replace(new RegExp(`^[${other}].*\n`, "gm"), "").replace(/^./gm, "");
  edit(join(folder, file), ...hunks.split("@@\n").map((hunk) => [side(hunk, "+"), side(hunk, "-")]));
}

async function walkOffTheMap({ url }) {
  const peer = await logIn({ url: `${url.replace("http", "ws")}ws` });
  const answer = await peer.ask({ type: "walk", to: [900_000, 0] });
  peer.socket.close();
  return answer;
}

test("the tutorial leads from an empty folder to a bundle that serves the game", async (t) => {
  await install();
  const [begin, runTests, pack, ...otherCommands] = blocks("sh");
  const [faster, ghosts, ghostArt, ghostTest, ...otherChanges] = blocks("diff");
  assert.deepEqual([...otherCommands, ...otherChanges], []);
  const game = join(scratchFolder(), "meadow");

  // Only the port is the test's own.
  const dev = await start(t, join(game, ".."), "sh", "-ec", begin.replace("./run\n", 'exec ./run dev "$@"'), "sh");
  const page = await openPage(t, dev.url);
  await walkEast(page);
  await huntGems(page, () => window.game.me.details.score > 0);
  const hero = await page.evaluate(() => window.game.me.id);

  await t.test("a number changes without a reload", async () => {
    await page.evaluate(() => Object.assign(window, { untouched: true }));
    assert.match(await dev.answerTo(() => apply(game, faster)), /^Loaded/m);
    await onPage(page, () => window.game.settings.speed === 128 && window.untouched);
  });

  await t.test("a bad balance and a compile error leave the world running", async () => {
    const balance = await dev.answerTo(() => edit(join(game, "balance.toml"), ["= 128", "= 999"]));
    assert.match(balance, /balance.toml:1: speed.*The world runs on/s);
    await dev.answerTo(() => edit(join(game, "balance.toml"), ["= 999", "= 128"]));
    const rules = await dev.answerTo(() => edit(join(game, "rules.cpp"), ["#include <myriad", "#include <mislaid"]));
    assert.match(rules, /rules.cpp:2.*mislaid.*The world runs on/s);
    await page.locator("#dev-trouble", { hasText: "mislaid" }).waitFor();
    await walkEast(page);
    assert.ok(await page.evaluate(() => window.untouched));
  });

  await t.test("new rules reach the open page, in the same world", async () => {
    const answer = await dev.answerTo(() => {
      edit(join(game, "rules.cpp"), ["#include <mislaid", "#include <myriad"]);
      apply(game, ghosts);
    });
    assert.match(answer, /^Loaded/m);
    await dev.answerTo(() => apply(game, ghostArt));
    const { edition } = await (await fetch(`${dev.url}dev.json`)).json();
    await onPage(page, (it) => document.querySelector(`[data-edition="${it}"]`) && window.game?.me, edition);
    assert.equal(await page.evaluate(() => window.game.me.id), hero);
    assert.ok(await page.evaluate(() => window.game.me.details.score > 0));
    await huntGems(page, () => window.game.things().some((thing) => thing.kind === "ghost"));
    assert.equal(await page.evaluate(() => window.game.status.mismatches), 0);
  });
  await page.goto("about:blank");
  await dev.stop();

  await t.test("its tests pass", async () => {
    apply(game, ghostTest);
    assert.match(await succeed(game, "sh", "-ec", runTests), /ok +a client that knows.*PASSED +\] 3 tests/s);
  });

  await t.test("its bundle serves it as its unit says, with no tools and its own libraries", async (t) => {
    await succeed(game, "sh", "-ec", pack);
    const opt = scratchFolder();
    await succeed(game, "tar", "-xzf", "dist/meadow.tar.gz", "-C", opt);
    const loaded = (await succeed(opt, "ldd", "meadow/bin/meadow")).split("\n").filter((line) => line.includes("=>"));
    assert.deepEqual(
      loaded.filter((line) => !line.includes(opt) && !/\blib[cm]\.so/.test(line)),
      [],
    );
    copyFileSync(join(opt, "meadow/server.example.toml"), join(opt, "meadow/server.toml"));
    const unit = readFileSync(join(opt, "meadow/meadow.service"), "utf8").replaceAll("/opt/", `${opt}/`);
    writeFileSync(join(opt, "meadow.service"), unit);
    assert.deepEqual(await attempt(opt, "systemd-analyze", "verify", "./meadow.service"), {
      code: 0,
      stdout: "",
      printed: "",
    });
    const wordsOf = (key) =>
      unit
        .match(new RegExp(`^${key}=\\+?(.*)`, "m"))[1]
        .replace(/\$\{\w+_DIRECTORY\}/g, scratchFolder)
        .split(" ");
    await succeed("/", "env", "-i", ...wordsOf("ExecStartPre"));
    const server = await start(t, "/", "env", "-i", ...wordsOf("ExecStart"));
    await page.goto(server.url);
    await walkEast(page);
    assert.match((await walkOffTheMap(server)).reason, /96 by 96/);
  });

  await t.test("a bundle serves the map that the game names, and the tileset that it links", async (t) => {
    mkdirSync(join(game, "maps"));
    writeFileSync(join(game, "tiles.tsj"), JSON.stringify({ type: "tileset", tilewidth: 16, tileheight: 16 }));
    const [width, height] = [40, 30];
    const layers = [{ type: "tilelayer", width, height, data: Array(width * height).fill(1) }];
    const tilesets = [{ firstgid: 1, source: "../tiles.tsj" }];
    const map = { type: "map", orientation: "orthogonal", width, height, tilewidth: 16, tileheight: 16 };
    writeFileSync(join(game, "maps/glade.tmj"), JSON.stringify({ ...map, layers, tilesets }));
    edit(join(game, "CMakeLists.txt"), ["PAGE page", "PAGE page MAP maps/glade.tmj"]);
    await succeed(game, "sh", "-ec", pack);
    const opt = scratchFolder();
    await succeed(game, "tar", "-xzf", "dist/meadow.tar.gz", "-C", opt);
    for (const own of ["maps", "tiles.tsj"]) rmSync(join(game, own), { recursive: true });
    const server = await start(t, "/", join(opt, "meadow/bin/meadow"), "serve");
    assert.match((await walkOffTheMap(server)).reason, /40 by 30/);
  });
});
