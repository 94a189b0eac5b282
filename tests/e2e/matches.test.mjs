// Matches and replays, with real processes on real sockets.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import WebSocket, { WebSocketServer } from "ws";
import { figures, logIn, myriad, scratchFolder, serve, southEastFirst, until } from "./serving.mjs";

async function refused(words, ...args) {
  const { code, stderr } = await myriad(...args);
  assert.equal(code, 2, stderr);
  assert.ok(stderr.includes(words), stderr);
}

/** Passes a client's frames both ways, but puts an empty round in place of the first that holds an order. */
async function lossyRelay(t, server) {
  const relay = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  t.after(() => relay.close());
  relay.on("connection", (client) => {
    const upstream = new WebSocket(server.url, client.protocol);
    const opened = once(upstream, "open");
    let empty;
    let lost = false;
    client.on("message", (frame) => opened.then(() => upstream.send(frame)));
    upstream.on("close", () => client.close());
    upstream.on("message", (frame) => {
      // A round starts with these four bits, and an empty one is three bytes long.
      const isRound = (frame[0] & 0b1111) === 0b1100;
      if (isRound && frame.length === 3) empty = frame;
      const lose = isRound && !lost && empty && frame.length > 3;
      lost ||= lose;
      client.send(lose ? empty : frame);
    });
  });
  await once(relay, "listening");
  return `ws://127.0.0.1:${relay.address().port}/ws`;
}

describe("matches and replays", { concurrency: true }, () => {
  test("bots win a match with one hash, which its replay has too", async (t) => {
    const data = scratchFolder();
    const server = await serve(t, "--delivery", "lockstep", "--data", data);
    const host = await logIn(server);
    await host.ask({
      type: "create_room",
      seats: [{ team: 1 }, { team: 2 }, { team: 2 }, { team: 2, computer: true }],
    });
    const { code } = await host.hear("room");
    const playing = figures("bots", "--url", server.url, "--count", 2, "--room", code, "--seconds", 200);
    await until("the bots", () => host.inbox.some(({ seats }) => seats?.[1].connected && seats[2].connected));
    assert.equal((await host.ask({ type: "start_match" })).type, "done");
    await until("play", async () => (await host.ask({ type: "look" })).tick >= 50);
    assert.equal((await host.ask({ type: "resign" })).type, "accepted");

    const score = await host.hear("score");
    const bots = await playing;
    assert.deepEqual(
      score.seats.map(({ fate }) => fate),
      ["lost", "won", "won", "won"],
    );
    assert.deepEqual([bots.scores, bots.mismatches, bots.hash], [2, 0, score.hash]);
    assert.ok(bots.orders > 0);

    const download = await fetch(`http://127.0.0.1:${server.port}/replays/${score.replay}`);
    const bytes = Buffer.from(await download.arrayBuffer());
    assert.equal((await server.get("/replays/../accounts.db")).status, 404);
    assert.equal(await server.stop(), 0);
    const kept = join(data, "replays", score.replay);
    assert.deepEqual(readFileSync(kept), bytes);
    const replay = await figures("replay", kept, "--verify");
    assert.deepEqual([replay.tick, replay.hash], [score.tick, score.hash]);
    await refused("not a desync report", "desync", kept);
  });

  test("bots make their own room on an offered map, and a server that keeps nothing ends their match when it stops", async (t) => {
    const maps = join(scratchFolder(), "maps");
    mkdirSync(maps);
    writeFileSync(
      join(maps, "plain.map"),
      `type octile\nheight 96\nwidth 96\nmap\n${`${".".repeat(96)}\n`.repeat(96)}`,
    );
    writeFileSync(join(maps, "broken.map"), "type octile\n");
    const battle = ["--scenario", "battle", "--units", 90];
    const server = await serve(t, "--delivery", "lockstep", "--ephemeral", "--maps", maps, ...battle);
    assert.match(server.log, /not offered for matches: .*broken\.map/);
    await refused("no room", "bots", "--url", server.url, "--count", 1, "--room", "NOWHERE");
    await refused("offers no map", "bots", "--url", server.url, "--count", 1, "--map", "broken.map");
    const playing = figures("bots", "--url", server.url, "--count", 2, "--computers", 1, "--seconds", 200);
    await until("orders", async () => (await server.metric("myriad_commands_accepted_total")) >= 2);
    assert.equal(await server.stop(), 0);
    const bots = await playing;
    assert.equal(bots.scores, 2);
    assert.ok(server.log.includes(`hash="${bots.hash}"`), server.log);
  });

  test("bots play a realm from their own views, in a match and in the world", async (t) => {
    const server = await serve(t, "--ephemeral");
    const play = (...flags) => figures("bots", "--url", server.url, "--count", 2, "--seconds", 6, ...flags);
    for (const report of await Promise.all([play("--match"), play()])) {
      assert.equal(report.mismatches, 0);
      assert.ok(report.orders >= 4 && report.orders_refused === 0, JSON.stringify(report));
    }
  });

  for (const signal of ["SIGKILL", "SIGTERM"]) {
    test(`a match goes on after ${signal}, with an order that was only just accepted`, async (t) => {
      const data = scratchFolder();
      let server = await serve(t, "--data", data);
      let host = await logIn(server, { lobby: true });
      const { token } = host.welcome;
      await host.ask({ type: "create_room" });
      const { code, delivery } = await host.hear("room");
      assert.equal(delivery, "views");
      const playing = figures("bots", "--url", server.url, "--count", 1, "--room", code, "--seconds", 200);
      await until("the bot", () => host.inbox.some(({ seats }) => seats?.[1].connected));
      await host.ask({ type: "start_match" });
      await until("play", async () => (await host.ask({ type: "look" })).tick >= 20);
      const own = ({ owner, kind }) => owner === "1" && kind === "worker";
      const worker = southEastFirst((await host.ask({ type: "look" })).entities).find(own);
      const accepted = await host.ask({ type: "move", units: [worker.id], to: [worker.at[0] + 4000, worker.at[1]] });
      await server.stop(signal);

      server = await serve(t, "--data", data, "--port", server.port);
      host = await logIn(server, { token, room: code });
      const room = await host.hear("room");
      assert.deepEqual([room.stage, room.seat], ["playing", 1]);
      await until("the walk", async () => {
        const { tick, entities } = await host.ask({ type: "look" });
        assert.ok(tick >= accepted.tick - 1);
        return entities.some(({ id, at }) => id === worker.id && Math.abs(at[0] - worker.at[0]) > 1500);
      });
      await until("the bot", () => [room, ...host.inbox].some(({ seats }) => seats?.[1].connected));
      await host.ask({ type: "resign" });
      const score = await host.hear("score");
      const bots = await playing;
      assert.deepEqual([bots.scores, bots.mismatches, bots.hash], [1, 0, score.hash]);
      assert.equal(await server.stop(), 0);
      const replay = await figures("replay", join(data, "replays", score.replay), "--verify");
      assert.deepEqual([replay.first_tick, replay.hash], [0, score.hash]);
    });
  }

  test("a bot that misses an order is healed, and the report says where it differed", async (t) => {
    const data = scratchFolder();
    const server = await serve(t, "--delivery", "lockstep", "--data", data, "--scenario", "battle", "--units", 60);
    const playing = myriad("bots", "--url", await lossyRelay(t, server), "--count", 1, "--seconds", 12, "--json");
    const [, tick, name] = await until("the desync", () => server.log.match(/desync .* tick=(\d+) report="(.*)"/));
    const bots = JSON.parse((await playing).stdout);
    assert.equal(bots.mismatches, 1);
    assert.ok(bots.orders >= 2);
    await server.stop();

    const report = join(data, "desyncs", name);
    const found = await figures("desync", report);
    assert.deepEqual([found.seat, found.tick, found.kind], [1, Number(tick), "planner"]);
    assert.notDeepEqual(found.server, found.client);
    assert.match((await myriad("desync", report)).stdout, /seat 1\) first differed on tick \d+\nplanner \d+ /);
  });

  test("a simulation's recording plays again, from any tick", async () => {
    const file = join(scratchFolder(), "battle.replay");
    const battle = ["sim", "--scenario", "battle", "--units", 200];
    const whole = await figures(...battle, "--ticks", 260, "--partitions", 2, "--record", file);
    const replay = await figures("replay", file, "--verify");
    assert.deepEqual([replay.tick, replay.hash], [260, whole.hash]);
    assert.equal((await figures("replay", file, "--tick", 230)).hash, (await figures(...battle, "--ticks", 230)).hash);
    await refused("holds ticks 0 to 260", "replay", file, "--tick", 261);
    writeFileSync(file, readFileSync(file).subarray(0, -100));
    await refused("battle.replay: the replay is damaged or cut short", "replay", file, "--verify");
  });

  test("a stretch of a kept world becomes a replay", async (t) => {
    const data = scratchFolder();
    const file = join(scratchFolder(), "world.replay");
    const server = await serve(t, "--scenario", "battle", "--units", 100, "--data", data, "--checkpoint-ticks", 10);
    await until("ticks", async () => (await server.metric("myriad_tick")) >= 40);
    const stretch = await figures("record", file, "--data", data, "--from", 13, "--to", 35);
    assert.equal((await figures("replay", file, "--verify")).hash, stretch.hash);
    await refused("--from and --to", "record", file, "--data", data, "--to", 1_000_000);

    await server.stop();
    const [, tick, hash] = server.log.match(/saved tick (\d+), hash (\w+)/);
    await figures("record", file, "--data", data);
    const whole = await figures("replay", file, "--verify");
    assert.deepEqual([whole.first_tick, whole.tick, whole.hash], [0, Number(tick), hash]);
  });
});
