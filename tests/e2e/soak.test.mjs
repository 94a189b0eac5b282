// Both games, stored and under bots. For an hour: MYRIAD_SOAK_SECONDS=3600 node --test tests/e2e/soak.test.mjs
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { program, scratchFolder, serve } from "./serving.mjs";

const seconds = Number(process.env.MYRIAD_SOAK_SECONDS ?? 6);
// Over its second half. A long run fills caches that a short one hardly touches.
const mostGrowth = seconds < 30 ? 0.03 : 0.1;
const samples = 12;

const worlds = [
  { name: "Frontier's battle", flags: ["--scenario", "battle", "--fog", "open"], bots: 10 },
  { name: "Frontier's world", flags: [], bots: 4 },
  { name: "Drift's world", flags: ["--game", "drift"], bots: 4 },
];

async function soak(t, { name, flags, bots }) {
  const server = await serve(t, ...flags, "--data", join(scratchFolder(), "world"));
  const words = ["bots", "--url", server.url, "--count", bots, "--seconds", seconds, "--json"];
  const playing = promisify(execFile)(program, words.map(String), { maxBuffer: 1 << 24 });
  const megabytes = [];
  const watching = async () => {
    while (megabytes.length < samples) {
      await sleep((1000 * seconds) / (samples + 1));
      megabytes.push((await server.metric("process_resident_memory_bytes")) / 1e6);
    }
  };
  const [{ stdout }] = await Promise.all([playing, watching()]);
  const { checksums, mismatches, orders } = JSON.parse(stdout);
  t.diagnostic(`${name}: ${orders} orders, ${mismatches} of ${checksums} checksums failed`);
  t.diagnostic(`${name}: ${megabytes.map((used) => used.toFixed(1)).join(", ")} MB`);
  assert.ok(checksums > 0);
  assert.equal(mismatches, 0);
  const [halfway, last] = [megabytes[samples / 2 - 1], megabytes.at(-1)];
  assert.ok(last <= (1 + mostGrowth) * halfway, `the server grew from ${halfway} to ${last} MB in the second half`);
  assert.equal(await server.stop(), 0);
}

test("under bots, no replica differs and memory levels off", { concurrency: true }, async (t) => {
  await Promise.all(worlds.map((world) => t.test(world.name, (inner) => soak(inner, world))));
});
