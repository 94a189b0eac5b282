// SIGKILLs a real server at random moments while players give orders. For a soak: KILLS=200 node --test THIS_FILE
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { figures, logIn, myriad, program, scratchFolder, serve, until } from "./serving.mjs";

const kills = Number(process.env.KILLS ?? 5);
const firstSeed = Number(process.env.SEED ?? 1);
let seed = firstSeed;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

// No script picks a point an eighth into a tile, so each order can be found in the journal by its goal.
const goalOf = (number) => [(20 + (number % 200)) * 1000 + 125, (20 + Math.floor(number / 200)) * 1000 + 125];

class Player {
  static orders = 0;
  unanswered = new Map();
  acknowledged = [];
  resent = 0;
  lastSeenTick = 0;
  nextId = 1000;

  async join(server) {
    const peer = await logIn(server, { token: this.token, client: 77 });
    assert.ok(peer.welcome.tick >= this.lastSeenTick, `tick ${this.lastSeenTick} was shown, and then taken back`);
    this.token ??= peer.welcome.token;
    const seen = await peer.ask({ type: "look" });
    this.lastSeenTick = seen.tick;
    this.units = seen.entities.filter(({ owner }) => owner === peer.welcome.player).map(({ id }) => id);
    this.peer = peer;
    peer.socket.on("message", (data) => this.hear(JSON.parse(data)));
    this.resent += this.unanswered.size;
    for (const order of this.unanswered.values()) peer.socket.send(JSON.stringify(order));
  }

  hear({ type, reply_to, tick }) {
    const order = this.unanswered.get(reply_to);
    if (!this.unanswered.delete(reply_to) || type !== "accepted") return;
    this.acknowledged.push({ goal: String(order.to), tick });
    this.lastSeenTick = Math.max(this.lastSeenTick, tick);
  }

  order() {
    const units = [this.units[Math.floor(random() * this.units.length)]];
    const order = { type: "move", id: this.nextId++, units, to: goalOf(Player.orders++) };
    this.unanswered.set(order.id, order);
    this.peer.socket.send(JSON.stringify(order));
  }
}

// The ticks on which each goal was ordered.
async function journaledGoals(data, lastTick) {
  const ticksOf = new Map();
  for (let first = 1; first <= lastTick; first += 100) {
    const { code, stdout, stderr } = await myriad(
      "backup",
      "journal",
      "--data",
      data,
      "--first",
      first,
      "--last",
      first + 99,
    );
    assert.equal(code, 0, stderr);
    for (const { tick, inputs } of stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line))) {
      for (const goal of inputs.map(({ body }) => String(body.goal)))
        ticksOf.set(goal, [...(ticksOf.get(goal) ?? []), tick]);
    }
  }
  return ticksOf;
}

test(`${kills} kills lose no acknowledged order, repeat none, and change no hash (seed ${firstSeed})`, async (t) => {
  const data = scratchFolder();
  const flags = ["--data", data, "--scenario", "battle", "--checkpoint-ticks", 4];
  const players = Array.from({ length: 4 }, () => new Player());
  for (let kill = 0; kill < kills; ++kill) {
    if (kill % 4 === 0) {
      // One more, while it makes or recovers the world.
      const starting = spawn(program, ["serve", "--port", 0, ...flags].map(String), { stdio: "ignore" });
      const ended = once(starting, "close");
      await sleep(random() * 80);
      starting.kill("SIGKILL");
      await ended;
    }
    const server = await serve(t, ...flags);
    try {
      await Promise.all(players.map((player) => player.join(server)));
      const orders = setInterval(() => {
        for (const player of players) player.order();
      }, 25);
      await sleep(random() * 600);
      clearInterval(orders);
    } finally {
      await server.stop("SIGKILL");
    }
    await until("the connections to close", () => players.every(({ peer }) => peer.closed));
  }

  const server = await serve(t, ...flags);
  await Promise.all(players.map((player) => player.join(server)));
  for (const player of players) player.order();
  await until("every answer", () => players.every(({ unanswered }) => unanswered.size === 0));
  assert.equal(await server.stop(), 0);

  // One uninterrupted run of the whole journal, against the world that lived through the kills.
  const check = await figures("backup", "check", "--data", data, "--replay");
  assert.equal(check.replayed_from, 0);
  assert.match(server.log, new RegExp(`saved tick ${check.tick}, hash ${check.hash}`));
  const ticksOf = await journaledGoals(data, check.tick);
  const acknowledged = players.flatMap((player) => player.acknowledged);
  assert.ok(acknowledged.length > kills);
  for (const { goal, tick } of acknowledged) {
    const ticks = ticksOf.get(goal) ?? [];
    assert.equal(ticks.length, 1, `the order to ${goal}, acknowledged for tick ${tick}, landed on ticks [${ticks}]`);
    assert.equal(ticks[0], tick);
  }
  const resent = players.reduce((sum, player) => sum + player.resent, 0);
  t.diagnostic(
    `${check.tick} ticks, ${check.checkpoints.length} checkpoints, ${acknowledged.length} orders, ${resent} resent`,
  );
});
