// The native and WebAssembly builds run the same simulation, bit for bit.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const myriad = fileURLToPath(new URL("../../build/release/myriad", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "myriad-test-"));
after(() => rmSync(folder, { recursive: true }));

const report = (...flags) => JSON.parse(execFileSync(myriad, ["sim", "--json", ...flags.map(String)]));

function outcome(...flags) {
  const { tick, units, moving, idle, deaths, hash } = report(...flags);
  return { tick, units, moving, idle, deaths, hash };
}

for (const [scenario, units] of [
  ["battle", 1000],
  ["march", 6000],
]) {
  const world = ["--scenario", scenario, "--units", units, "--seed", 7];

  test(`${scenario} has one hash natively and in WebAssembly`, () => {
    const native = outcome(...world, "--ticks", 200);
    assert.ok(native.moving > 0 && native.deaths > 0, "the run should hold both walking and fighting");
    assert.deepEqual(outcome(...world, "--ticks", 200, "--wasm"), native);
    assert.notEqual(outcome(...world, "--ticks", 199, "--wasm").hash, native.hash);
  });

  test(`a save of ${scenario} made by either build carries on in the other`, () => {
    const [native, wasm] = [join(folder, "native"), join(folder, "wasm")];
    outcome(...world, "--ticks", 111, "--save", native);
    outcome(...world, "--ticks", 111, "--save", wasm, "--wasm");
    assert.ok(readFileSync(native).equals(readFileSync(wasm)), "the two saves should be the same bytes");
    const unbroken = outcome(...world, "--ticks", 160);
    assert.deepEqual(outcome("--load", wasm, "--ticks", 49), unbroken);
    assert.deepEqual(outcome("--load", native, "--ticks", 49, "--wasm", "--partitions", 2, "--no-skip"), unbroken);
  });
}

test("both builds report the same fields", () => {
  assert.deepEqual(Object.keys(report("--ticks", 0, "--wasm")), Object.keys(report("--ticks", 0)));
});

test("without Node.js, --wasm is refused by name", () => {
  const { status, stderr } = spawnSync(myriad, ["sim", "--wasm"], { env: { PATH: folder }, encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /--wasm: cannot start node/);
});
