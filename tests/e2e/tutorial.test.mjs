// docs/tutorial.md, followed to the letter with an installed engine.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkout, edit, huntGems, install, onPage, openPage, start, succeed, walkEast } from "./authoring.mjs";
import { scratchFolder } from "./serving.mjs";

const tutorial = readFileSync(join(checkout, "docs/tutorial.md"), "utf8");
const blocks = (language) =>
  [...tutorial.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

function apply(folder, diff) {
  const [, file, hunks] = diff.match(/^# (.*?)\n(.*)/s);
  const side = (hunk, other) => hunk.replace(new RegExp(`^[${other}].*\n`, "gm"), "").replace(/^./gm, "");
  edit(join(folder, file), ...hunks.split("@@\n").map((hunk) => [side(hunk, "+"), side(hunk, "-")]));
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
    const [, command] = readFileSync(join(opt, "meadow/meadow.service"), "utf8").match(/^ExecStart=(.*)/m);
    const words = command.replaceAll("/opt/", `${opt}/`).replace(/\$\{STATE_DIRECTORY\}/, scratchFolder());
    const server = await start(t, "/", "env", "-i", ...words.split(" "));
    await page.goto(server.url);
    await walkEast(page);
  });
});
