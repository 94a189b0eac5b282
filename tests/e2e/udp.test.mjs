import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { join } from "node:path";
import test from "node:test";
import { figures, myriad, scratchFolder, serve, until } from "./serving.mjs";

// Each way, it loses a tenth of the datagrams and holds the rest for 125 to 175 ms, so that they overtake one another.
// One in fifty of those to the server is sent twice.
async function lossyRelay(t, port) {
  let state = 7;
  const dice = (sides) => {
    state = (state * 48271) % 2147483647;
    return state % sides;
  };
  const front = createSocket("udp4");
  const backs = new Map();
  const relay = { largest: 0, lost: 0, replayed: 0 };
  let open = true;
  const carry = (datagram, socket, to) => {
    relay.largest = Math.max(relay.largest, datagram.length);
    const copies = dice(10) === 0 ? 0 : to === port && dice(50) === 0 ? 2 : 1;
    if (copies === 0) ++relay.lost;
    if (copies === 2) ++relay.replayed;
    for (let copy = 0; copy < copies; ++copy) {
      setTimeout(() => open && socket.send(datagram, to, "127.0.0.1"), 125 + dice(51));
    }
  };
  front.on("message", (datagram, client) => {
    if (!backs.has(client.port)) {
      const back = createSocket("udp4", (answer) => carry(answer, front, client.port));
      backs.set(client.port, back.bind(0, "127.0.0.1"));
    }
    carry(datagram, backs.get(client.port), port);
  });
  await once(front.bind(0, "127.0.0.1"), "listening");
  t.after(() => {
    open = false;
    for (const socket of [front, ...backs.values()]) socket.close();
  });
  return Object.assign(relay, { port: front.address().port });
}

async function playOverLossyUdp(t, ...world) {
  const server = await serve(t, ...world);
  const relay = await lossyRelay(t, server.udpPort);
  const over = ["--transport", "udp", "--udp-port", relay.port];
  const report = await figures("bots", "--url", server.url, ...over, "--count", 4, "--seconds", 10);
  t.diagnostic(JSON.stringify({ ...report, ...relay }));
  assert.deepEqual([report.mismatches, report.dropped, report.orders_unanswered, report.reconnects], [0, 0, 0, 0]);
  assert.ok(report.checksums > 0 && report.ticks > 10 && report.units_known_mean > 10);
  assert.ok(relay.lost > 20 && relay.replayed > 0 && relay.largest > 500 && relay.largest <= 1200);
  assert.ok((await server.metric("myriad_datagrams_rejected_total")) > 0);
  assert.equal(await server.metric("myriad_commands_repeated_total"), 0);
  assert.equal(await server.metric("myriad_accounts"), 4);
  return { server, report };
}

test("over UDP with loss, reordering and delay, replicas stay exact and each command is applied once", async (t) => {
  const { server, report } = await playOverLossyUdp(t, "--fog", "open", "--scenario", "battle", "--units", 300);
  assert.ok(report.orders > 0);
  assert.equal(await server.metric("myriad_commands_accepted_total"), report.orders);
});

test("in space, where ticks are not sent again, tracks still agree over that link", async (t) => {
  const { report } = await playOverLossyUdp(t, "--game", "drift", "--scenario", "swarm", "--units", 1000);
  assert.ok(report.orders > 0);
});

test("bots play a match over UDP", async (t) => {
  const server = await serve(t, "--delivery", "lockstep");
  const report = await figures("bots", "--url", server.url, "--transport", "udp", "--count", 2, "--seconds", 3);
  assert.ok(report.checksums > 0 && report.mismatches === 0, JSON.stringify(report));
});

test("a ban reaches a player on UDP", async (t) => {
  const data = join(scratchFolder(), "world");
  const server = await serve(t, "--scenario", "battle", "--units", 100, "--data", data);
  const playing = myriad("bots", "--url", server.url, "--transport", "udp", "--count", 1, "--seconds", 100);
  await until("the move to UDP", () => server.log.includes("the client has connected again"));
  assert.equal((await myriad("admin", "ban", 1, "--data", data)).code, 0);
  // A bot that had not yet seen a tick is refused, and one that had says so in its report.
  const { stdout, stderr } = await playing;
  assert.match(stdout + stderr, /this account is banned/);
});

test("a server without UDP says so", async (t) => {
  const server = await serve(t, "--no-udp");
  const { code, stderr } = await myriad("bots", "--url", server.url, "--transport", "udp", "--count", 1);
  assert.equal(code, 2);
  assert.match(stderr, /this server does not listen on UDP/);
});
