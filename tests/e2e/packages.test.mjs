// The other ways to get the engine, and the games that are built on it outside the checkout.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkout, edit, huntGems, install, onPage, openPage, start, succeed, walkEast } from "./authoring.mjs";
import { scratchFolder } from "./serving.mjs";

await install();

async function assertBotsAgree(folder, program, url) {
  const flags = ["--url", `${url.replace("http", "ws")}ws`, "--count", 2, "--seconds", 3, "--json"];
  const { ticks, mismatches } = JSON.parse(await succeed(folder, program, "bots", ...flags));
  assert.ok(ticks > 0);
  assert.equal(mismatches, 0);
}

test("a game fetches the engine from a git URL, and a browser plays it", async (t) => {
  // The checkout as it stands, committed or not.
  const repository = scratchFolder();
  const files = await succeed(checkout, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0").filter((name) => name && existsSync(join(checkout, name))))
    cpSync(join(checkout, file), join(repository, file));
  const commit = "git -c user.name=test -c user.email=test@example.org commit -qm test";
  await succeed(repository, "sh", "-ec", `git init -qb main; git add -A; ${commit}`);

  const game = scratchFolder();
  await succeed(game, "myriad", "new", ".", "--name", "fetched", "--git", `file://${repository}`);
  await succeed(game, "./run", "--help");
  const page = await openPage(t, (await start(t, game, "./run", "serve")).url);
  await walkEast(page);
  await huntGems(page, () => window.game.me.details.score > 0);
});

test("the .deb serves both games with no checkout", async (t) => {
  const folder = scratchFolder();
  await succeed(checkout, "cpack", "--config", "build/release/CPackConfig.cmake", "-B", folder);
  const [dev, deb] = readdirSync(folder)
    .filter((name) => name.endsWith(".deb"))
    .sort();
  assert.match(await succeed(folder, "dpkg-deb", "--field", deb, "Depends"), /libsqlite3/);
  assert.match(await succeed(folder, "dpkg-deb", "--contents", dev), /usr\/lib\/cmake\/myriad\/myriadConfig.cmake/);
  await succeed(folder, "dpkg-deb", "--extract", deb, "root");
  for (const game of ["frontier", "drift"]) {
    const server = await start(t, "/", join(folder, "root/usr/bin/myriad"), "serve", "--game", game);
    assert.match(await (await fetch(server.url)).text(), new RegExp(`<title>${game}`, "i"));
    assert.ok(WebAssembly.validate(await (await fetch(`${server.url}myriad-client.wasm`)).arrayBuffer()));
    await server.stop();
  }
});

test("Herd is short, lawful, and played in each delivery and on a cluster", async (t) => {
  const herd = scratchFolder();
  for (const part of ["CMakeLists.txt", "rules.cpp", "test.cpp", "balance.toml", "page"])
    cpSync(join(checkout, "examples/herd", part), join(herd, part), { recursive: true });
  assert.ok(readFileSync(join(herd, "rules.cpp"), "utf8").split("\n").length < 300);
  await succeed(herd, "myriad", "check-rules", "--ticks", 150);
  await succeed(herd, "cmake", "--build", "build", "--target", "herd_tests");
  await succeed(herd, "build/bin/herd_tests");

  const page = await openPage(t, "about:blank");
  for (const delivery of ["predicted", "streamed", "lockstep"]) {
    await t.test(delivery, async (t) => {
      const { url } = await start(t, herd, "build/bin/herd", "serve", "--delivery", delivery);
      await page.goto(url);
      if (delivery === "lockstep") {
        for (const name of ["Play the computer", "Start"]) await page.getByRole("button", { name }).last().click();
      }
      await walkEast(page);
      await onPage(page, () => window.game.things().some((thing) => thing.kind === "pen"));
      await onPage(page, () => window.game.status.checksums > 0);
      const { mode, mismatches } = await page.evaluate(() => window.game.status);
      assert.deepEqual([mode, mismatches], [delivery === "lockstep" ? "match" : "world", 0]);
      await page.goto("about:blank");
    });
  }

  await t.test("on a cluster", async (t) => {
    const hashWith = async (...flags) => {
      const words = ["sim", "--scenario", "bots", "--units", 40, "--ticks", 150, "--json", ...flags];
      return JSON.parse(await succeed(herd, "build/bin/herd", ...words)).hash;
    };
    assert.equal(await hashWith("--workers", 2), await hashWith());
    const { url } = await start(t, herd, "build/bin/herd", "cluster", "--workers", 2);
    await page.goto(url);
    await walkEast(page);
    await assertBotsAgree(herd, "build/bin/herd", url);
  });
});

test("a copy of Frontier's view is edited, and built with the installed SDK", async (t) => {
  const game = scratchFolder();
  await succeed(game, "myriad", "new", ".", "--name", "realm", "--from", "frontier");
  edit(join(game, "CMakeLists.txt"), ["PAGE page BASE_PAGE frontier", "PAGE page VIEW frontier/view"]);
  appendFileSync(join(game, "frontier/view/main.ts"), 'document.title = "Edited";\n');
  await succeed(game, "cmake", "-S", ".", "-B", "build", "-G", "Ninja");
  await succeed(game, "cmake", "--build", "build", "--target", "view/index.html");
  // The rules are unchanged, so the engine's own build of them serves the page.
  const view = join(game, "build/view");
  cpSync(join(checkout, "build/wasm/myriad-client.wasm"), join(view, "myriad-client.wasm"));
  const page = await openPage(t, (await start(t, game, "myriad", "serve", "--ephemeral", "--page", view)).url);
  await onPage(page, () => window.frontier?.realm?.own.length > 0);
  assert.equal(await page.title(), "Edited");
});

// Compiling Frontier twice more takes minutes, so without MYRIAD_LONG_TESTS=1 the engine's own build stands for it.
test("a copy of Frontier is a game of its own", async (t) => {
  const game = scratchFolder();
  await succeed(game, "myriad", "new", ".", "--name", "realm", "--from", "frontier");
  await succeed(game, "cmake", "-S", ".", "-B", "build", "-G", "Ninja");
  await succeed(game, "cmake", "--build", "build", "--", "-n");
  assert.doesNotMatch(readFileSync(join(game, "frontier/frontier.cpp"), "utf8"), /\.inc"/);
  const batchesIn = (folder) =>
    readdirSync(folder)
      .filter((name) => /\.(cpp|cxx)$/.test(name))
      .map((name) => String(readFileSync(join(folder, name), "utf8").match(/\w+\/\w+\.cpp/g)))
      .sort();
  const compiled = batchesIn(join(checkout, "build/release/games/frontier/CMakeFiles/myriad_frontier.dir/Unity"));
  assert.deepEqual(batchesIn(join(game, "build/batches")), compiled);
  if (!process.env.MYRIAD_LONG_TESTS) return;
  await succeed(game, "./test");
  const { url } = await start(t, game, "./run", "serve");
  await assertBotsAgree(game, "./run", url);
  await onPage(await openPage(t, url), () => window.frontier?.realm?.own.length > 0);
});
