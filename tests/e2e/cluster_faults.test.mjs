// Kills and freezes each role, and one NATS node of three, while bots play and two players give traceable orders.
// It prints how long play took to resume. To hold each to a limit, on an idle machine: LIMIT=10 node --test THIS_FILE
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { launch, startNats, startRole } from "./clustering.mjs";
import { figures, program, scratchFolder, until } from "./serving.mjs";

const limit = Number(process.env.LIMIT ?? Number.POSITIVE_INFINITY);
const silenceMs = 4000;

// As behind a load balancer, it tries the next gateway whenever its own closes or falls silent.
class Player {
  static orders = 0;
  unanswered = new Map();
  acknowledged = [];
  nextId = 1000;
  joins = 0;

  constructor(urls, first) {
    Object.assign(this, { urls, place: first });
    this.timer = setInterval(() => this.act(), 100);
  }

  act() {
    if (!this.socket || this.socket.readyState === WebSocket.CLOSED || Date.now() - this.heardAt > silenceMs)
      return this.connect();
    if (!this.playing) return;
    if (Date.now() - this.lookedAt > 1000) this.look();
    if (!this.unit || this.resting || this.unanswered.size >= 8) return;
    // No script picks a point an eighth into a tile, so each order can be found in the journal by its goal.
    const number = Player.orders++;
    const to = [(20 + (number % 200)) * 1000 + 125, (20 + Math.floor(number / 200)) * 1000 + 125];
    const order = { type: "move", id: this.nextId++, units: [this.unit], to };
    this.unanswered.set(order.id, { order, sentAt: Date.now() });
    this.send(order);
  }

  connect() {
    this.socket?.terminate();
    const socket = new WebSocket(this.urls[this.place++ % this.urls.length], "myriad.json");
    Object.assign(this, { socket, heardAt: Date.now(), playing: false });
    socket.on("error", () => {});
    socket.on("open", () => this.send({ type: "login", id: 1, token: this.token, client: 77 }));
    socket.on("message", (data) => socket === this.socket && this.hear(JSON.parse(data)));
  }

  send(message) {
    this.socket.send(JSON.stringify(message), () => {});
  }

  look() {
    this.lookedAt = Date.now();
    this.send({ type: "look", id: 2 });
  }

  hear({ type, reply_to, token, player, entities }) {
    this.heardAt = Date.now();
    if (type === "refused" && reply_to === 1) this.socket.terminate();
    if (type === "welcome") {
      Object.assign(this, { token, player, playing: true, joins: this.joins + 1 });
      for (const { order } of this.unanswered.values()) this.send(order);
      this.look();
    }
    if (entities) this.unit = entities.findLast(({ owner }) => owner === this.player)?.id;
    const asked = this.unanswered.get(reply_to);
    if (!this.unanswered.delete(reply_to) || type !== "accepted") return;
    this.acknowledged.push(String(asked.order.to));
    this.lastAcceptedSentAt = asked.sentAt;
  }

  quit() {
    clearInterval(this.timer);
    this.socket.terminate();
  }
}

async function startCluster(t, natsNodes, ...flags) {
  const nats = await startNats(t, natsNodes);
  const pair = (role, ...args) => Promise.all([0, 1].map(() => startRole(t, role, "--nats", nats.url, ...args)));
  const world = ["--scenario", "battle", "--units", 200, ...flags, "--checkpoint-ticks", 40, "--shuffle-ticks", 25];
  const coordinators = await pair("coordinator", ...world);
  const workers = await pair("worker");
  const gateways = await pair("gateway");
  for (const gateway of gateways) await gateway.said(/Serving/);
  const players = [0, 1].map(
    (first) =>
      new Player(
        gateways.map(({ url }) => url),
        first,
      ),
  );
  t.after(() => {
    for (const player of players) player.quit();
  });
  await until("the first orders", () => players.every(({ acknowledged }) => acknowledged.length > 0));
  const bots = launch(t, program, ["bots", "--url", gateways[0].url, "--count", 4, "--seconds", 600, "--json"]);
  await gateways[0].said(/player joined player=6/);
  const leader = () =>
    until("a leader", async () => {
      const leading = await Promise.all(coordinators.map((one) => one.metric("leading")));
      return leading[0] + leading[1] === 1 && { index: leading.indexOf(1) };
    });
  const isWhole = async () =>
    (await coordinators[(await leader()).index].metric("workers")) === 2 &&
    (await gateways[0].metric("serving")) + (await gateways[1].metric("serving")) === 2;
  return { nats, coordinators, workers, gateways, players, bots, leader, isWhole };
}

async function strike(t, cluster, name, group, index, signal) {
  const { players, isWhole } = cluster;
  const hasOrderedSince = (time) => players.every(({ lastAcceptedSentAt }) => lastAcceptedSentAt > time);
  const showLogs = (error) => {
    for (const role of ["coordinators", "workers", "gateways"]) {
      for (const { log } of cluster[role]) t.diagnostic(`${role}:\n${log.slice(-1500)}`);
    }
    throw error;
  };
  group[index].signal(signal);
  const struckAt = Date.now();
  await until(`play after ${signal} to ${name}`, () => hasOrderedSince(struckAt + 300)).catch(showLogs);
  const seconds = (Date.now() - struckAt) / 1000;
  t.diagnostic(`${signal} to ${name}: play resumed in ${seconds} s`);
  assert.ok(seconds <= limit, `${signal} to ${name}: ${seconds} s`);
  if (signal === "SIGSTOP") {
    group[index].signal("SIGCONT");
  } else {
    await group[index].ended();
    group[index] = group[index].again();
  }
  await sleep(500);
  await until(`${name} to be back`, isWhole).catch(showLogs);
  const mendedAt = Date.now();
  await until("play on the whole cluster", () => hasOrderedSince(mendedAt + 500)).catch(showLogs);
}

async function audit(cluster) {
  const { nats, coordinators, gateways, players, bots, leader } = cluster;
  for (const player of players) player.resting = true;
  await until("every answer", () => players.every(({ unanswered }) => unanswered.size === 0));
  assert.ok(!bots.hasEnded(), bots.log);
  for (const gateway of gateways) {
    assert.equal(await gateway.metric("divergences_total"), 0);
    assert.doesNotMatch(gateway.log, /checksum failed/);
  }
  const { index } = await leader();
  await until("a checkpoint besides the first and the last", () => coordinators[index].metric("checkpoint_tick"));
  await coordinators[1 - index].stop();
  assert.equal(await coordinators[index].stop(), 0);
  const [, tick, hash] = await coordinators[index].said(/saved tick (\d+), hash (\w+)/);

  // One process replays the whole journal, and must meet the hash of every checkpoint.
  const replay = await figures("convert", "--to", "sqlite", "--nats", nats.url, "--data", scratchFolder(), "--replay");
  assert.deepEqual([replay.tick, replay.hash], [Number(tick), hash]);
  assert.ok(replay.checkpoints_matched > 2);
  const landings = new Map();
  const journal = launch(cluster.t, program, ["journal", "--nats", nats.url]);
  assert.equal(await journal.ended(), 0, journal.log);
  for (const line of journal.printed.split("\n").filter(Boolean)) {
    for (const { body } of JSON.parse(line).inputs)
      landings.set(String(body.goal), (landings.get(String(body.goal)) ?? 0) + 1);
  }
  for (const goal of players.flatMap(({ acknowledged }) => acknowledged)) assert.equal(landings.get(goal), 1, goal);
}

test("a cluster outlives faults", { concurrency: true }, async (all) => {
  const roles = all.test("each role is killed, and frozen", async (t) => {
    const cluster = { t, ...(await startCluster(t, 1, "--keep-journal")) };
    for (const signal of ["SIGKILL", "SIGSTOP"]) {
      await strike(t, cluster, "a worker", cluster.workers, 0, signal);
      await strike(t, cluster, "the coordinator", cluster.coordinators, (await cluster.leader()).index, signal);
      await strike(t, cluster, "a gateway", cluster.gateways, (cluster.players[0].place - 1) % 2, signal);
    }
    await audit(cluster);
  });
  const nats = all.test("the NATS node that leads the journal is killed, and frozen", async (t) => {
    const cluster = { t, ...(await startCluster(t, 3, "--keep-journal")) };
    for (const signal of ["SIGKILL", "SIGSTOP"])
      await strike(t, cluster, "a NATS node", cluster.nats.nodes, (await cluster.nats.leader()).index, signal);
    await audit(cluster);
  });
  await Promise.all([roles, nats]);
});
