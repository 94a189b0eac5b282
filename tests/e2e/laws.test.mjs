// Mistakes that an author might make, and what they are told.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { attempt, checkout, edit, install, succeed } from "./authoring.mjs";
import { scratchFolder } from "./serving.mjs";

const game = scratchFolder();
const useRules = (name) => copyFileSync(join(checkout, "tests/e2e/mistakes", name), join(game, "rules.cpp"));

async function check(mistake) {
  const balance = join(scratchFolder(), "balance.toml");
  writeFileSync(balance, `mistake = "${mistake}"`);
  const flags = ["--ticks", 30, "--balance", balance, "--json"];
  const { code, stdout, printed } = await attempt(game, "myriad", "check-rules", ...flags);
  assert.ok(stdout, printed);
  return { code, ...JSON.parse(stdout) };
}

async function assertCaught(mistake, by, advice) {
  const { code, broken } = await check(mistake);
  assert.deepEqual([code, broken?.check, broken?.rule, broken?.field], [1, by, "wanderer", "mood"]);
  assert.match(broken.advice, advice);
  return broken;
}

test("the laws are hard to break by accident", async (t) => {
  await install();
  await succeed(game, "myriad", "new", ".", "--name", "wanderers");
  useRules("rules.cpp");
  writeFileSync(join(game, "balance.toml"), "");

  await t.test("lawful rules pass every check", async () => {
    const { code, passed, skipped } = await check("none");
    assert.deepEqual([code, passed.length, skipped], [0, 7, []]);
  });
  await t.test("a hidden static", () => assertCaught("hidden_static", "repeatable", /static/));
  await t.test("a read that dodges the queries", () => assertCaught("dodged_query", "views", /filter/));
  await t.test("a value out of range", () => assertCaught("out_of_range", "bounded", /range/));
  await t.test("a member left out of describe", () => assertCaught("undescribed", "saved", /describe/));
  await t.test("a write through const_cast", () => assertCaught("meddling", "threads", /const_cast/));
  await t.test("a type of another width in WebAssembly", async () => {
    assert.match((await assertCaught("wide_long", "targets", /long/)).evidence, /tick 7, .* has 8, but 4/);
  });
  await t.test("an uninitialised field", () => {
    edit(join(game, "rules.cpp"), ["int32_t mood = 0;", "int32_t mood;"]);
    return assertCaught("none", "initialised", /initialiser/);
  });

  await t.test("a float, a pointer and a write to another entity do not compile", async () => {
    useRules("unlawful.cpp");
    const { code, printed } = await attempt(game, "myriad", "check-rules");
    assert.equal(code, 2);
    for (const said of [
      /Floater has a member of type float/,
      /myriad: state holds integers only/,
      /Meddler has a member of type const myriad::Head ?\*/,
      /myriad: state holds no pointers/,
      /myriad: a rule writes only its own entity/,
    ])
      assert.match(printed, said);
  });

  await t.test("new refuses what it cannot do, and leaves nothing behind", async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, "taken/mine"), { recursive: true });
    for (const [flags, said] of [
      [["taken"], /not an empty folder/],
      [["9lives"], /cannot name a game/],
      [["fine", "--from", "../games"], /--from: found .* expected one of/],
      [["fine", "--git", 'x")'], /--git/],
      [["/dev/null/fine"], /Not a directory/],
    ]) {
      const { code, printed } = await attempt(folder, "myriad", "new", ...flags);
      assert.equal(code, 2, printed);
      assert.match(printed, said);
    }
    assert.deepEqual(readdirSync(folder), ["taken"]);
    assert.match((await attempt(folder, "myriad", "dev")).printed, /no CMakeLists.txt that calls myriad_add_game/);
  });
});
