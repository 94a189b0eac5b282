import assert from "node:assert/strict";
import test from "node:test";
import { figures, myriad, serve, until } from "./serving.mjs";

test("bots play a battle under the default fog, within their budget", async (t) => {
  const server = await serve(t, "--scenario", "battle", "--units", 300);
  // A slow machine needs longer for the same number of ticks.
  const bots = await until("a run long enough to fight in", async () => {
    const run = await figures("bots", "--url", server.url, "--count", 4, "--seconds", 5);
    return run.ticks >= 21 && run.deaths_seen > 0 && run;
  });
  assert.ok(bots.orders > 0 && bots.checksums > 0 && bots.units_known_mean > 20, JSON.stringify(bots));
  assert.equal(bots.mismatches, 0);
  assert.ok(bots.bytes_per_client_second <= 16_000, JSON.stringify(bots));
});

test("no choice of delivery opens the fog, and --fog open does", async (t) => {
  // The same bot, alone with its army: under open fog it is also told of those nearby that it cannot see.
  const unitsKnown = async (...flags) => {
    const server = await serve(t, "--scenario", "battle", ...flags);
    return (await figures("bots", "--url", server.url, "--count", 1, "--seconds", 1)).units_known_mean;
  };
  const open = await unitsKnown("--fog", "open");
  for (const flags of [[], ["--delivery", "predicted"]]) assert.ok((await unitsKnown(...flags)) < 0.8 * open, flags);
});

test("strict fog is refused with lockstep, which would give it away", async () => {
  const { code, stderr } = await myriad("serve", "--fog", "strict", "--delivery", "lockstep", "--port", 0);
  assert.equal(code, 2);
  assert.match(stderr, /--fog strict: lockstep tells every client everything/);
});
