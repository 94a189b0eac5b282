import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { figures, scratchFolder, serve, until } from "./serving.mjs";

// A TCP proxy that holds every piece for 200 to 300 ms each way, in order. A cut loses whatever it holds.
async function badLink(t, port) {
  const sockets = new Set();
  let pieces = 0;
  const jitter = () => (++pieces * 37) % 100;
  const carry = (from, to) => {
    let last = Promise.resolve();
    const later = (action) => (last = Promise.all([last, sleep(200 + jitter())]).then(action));
    sockets.add(from.setNoDelay());
    from.on("data", (piece) => later(() => to.destroyed || to.write(piece)));
    from.on("close", () => later(() => to.end()));
    from.on("error", () => {});
  };
  const proxy = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    carry(near, far);
    carry(far, near);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  };
  t.after(() => {
    cut();
    proxy.close();
  });
  return { url: `ws://127.0.0.1:${proxy.address().port}/ws`, cut };
}

const battle = ["--scenario", "battle", "--units", 300];

async function moreOrders(server) {
  const accepted = () => server.metric("myriad_commands_accepted_total");
  const before = await accepted();
  await until("more orders", async () => (await accepted()) >= before + 12);
}

test("over a slow link that keeps being cut, replicas stay exact and each command is applied once", async (t) => {
  const server = await serve(t, ...battle, "--fog", "open");
  const link = await badLink(t, server.port);
  const playing = figures("bots", "--url", link.url, "--count", 10, "--seconds", 20);
  // Each cut comes just after an order has landed, while its answer is still in the link.
  for (let cuts = 0; cuts < 3; ++cuts) {
    await moreOrders(server);
    link.cut();
  }
  const report = await playing;
  assert.deepEqual([report.mismatches, report.dropped, report.orders_unanswered], [0, 0, 0]);
  assert.ok(report.checksums > 0 && report.reconnects >= 10, JSON.stringify(report));
  assert.ok((await server.metric("myriad_commands_repeated_total")) > 0);
  assert.equal(await server.metric("myriad_commands_accepted_total"), report.orders);
  assert.equal(await server.metric("myriad_accounts"), 10);
});

test("bots resume by themselves when the server is killed and started again", async (t) => {
  const data = join(scratchFolder(), "world");
  const first = await serve(t, ...battle, "--data", data);
  const link = await badLink(t, first.port);
  const playing = figures("bots", "--url", link.url, "--count", 10, "--seconds", 15);
  await moreOrders(first);
  link.cut();
  await first.stop("SIGKILL");
  const second = await serve(t, "--data", data, "--port", first.port);
  const report = await playing;
  assert.deepEqual([report.mismatches, report.dropped, report.orders_unanswered, report.reconnects], [0, 0, 0, 10]);
  assert.ok((await second.metric("myriad_commands_repeated_total")) > 0);
});
