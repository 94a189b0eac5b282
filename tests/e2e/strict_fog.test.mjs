import assert from "node:assert/strict";
import test from "node:test";
import { figures, myriad, serve, until } from "./serving.mjs";

test("bots play a battle under strict fog, within their budget", async (t) => {
  const server = await serve(t, "--fog", "strict", "--scenario", "battle", "--units", 300);
  // A slow machine needs longer for the same number of ticks.
  const bots = await until("a run long enough to fight in", async () => {
    const run = await figures("bots", "--url", server.url, "--count", 4, "--seconds", 5);
    return run.ticks >= 21 && run.deaths_seen > 0 && run;
  });
  assert.ok(bots.orders > 0 && bots.checksums > 0 && bots.units_known_mean > 20, JSON.stringify(bots));
  assert.equal(bots.mismatches, 0);
  assert.ok(bots.bytes_per_client_second <= 16_000, JSON.stringify(bots));
});

test("strict fog is refused with a delivery that would give it away", async () => {
  const { code, stderr } = await myriad("serve", "--fog", "strict", "--delivery", "predicted", "--port", 0);
  assert.equal(code, 2);
  assert.match(stderr, /--fog strict needs streamed delivery/);
});
