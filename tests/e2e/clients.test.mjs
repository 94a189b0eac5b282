// Clients in other languages and engines, each against a real server.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import WebSocket from "ws";
import { figures, myriad, scratchFolder, serve, southEastFirst, until } from "./serving.mjs";
import { WireClient } from "./wire_client.mjs";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const needing = (program) => ({
  skip: spawnSync("sh", ["-c", `command -v ${program}`]).status !== 0 && `${program} is not installed`,
});
const example = (name, server) =>
  promisify(execFile)(inProject("examples/clients/run"), [name, server.url], { timeout: 300_000 });

test("the JSON bot gathers", async (t) => {
  const { stdout } = await example("json", await serve(t));
  assert.match(stdout, /^Worker \d+ goes to the .*\n(.*\n)*Gathered \d+\.\n$/);
});

test("the C# example marches a worker, and draws it by its hall", needing("mcs"), async (t) => {
  const server = await serve(t);
  const { stdout } = await example("csharp", server);
  assert.match(stdout, /"type":"accepted","reply_to":1,/);
  assert.match(stdout, /^(?=.{32}$).*\..*h/m);
  assert.match(stdout, /The worker marched, with 60 of 60 health/);
  await assert.rejects(example("csharp", { url: "ftp://127.0.0.1/" }), { code: 1, stderr: /ws:\/\// });
});

test("the Godot example marches a worker", needing("godot3-server"), async (t) => {
  const { stdout, stderr } = await example("godot-headless", await serve(t, "--fog", "strict"));
  assert.match(stdout, /The worker marched, with 60 of 60 health, over [1-9]\d* chunks/);
  assert.doesNotMatch(stdout + stderr, /SCRIPT ERROR/);
});

test("the library exports its interface and nothing else", () => {
  const library = inProject("build/release/libmyriad-client.so.1");
  const names = execFileSync("nm", ["-D", "--defined-only", "-j", library], { encoding: "utf8" }).trim().split("\n");
  const calls = ["abi", "close", "frame", "next_message", "open", "send"];
  assert.deepEqual(
    names,
    calls.map((call) => `myriad_session_${call}`),
  );
});

let watcher;
async function watch(server, login, authority, ...requests) {
  if (!watcher) {
    watcher = join(scratchFolder(), "watch");
    const library = inProject("build/release");
    const linking = [`-L${library}`, `-Wl,-rpath,${library}`, "-lmyriad-client"];
    execFileSync("cc", [inProject("tests/e2e/watch.c"), `-I${inProject("include")}`, ...linking, "-o", watcher]);
  }
  const texts = requests.map((request) => JSON.stringify(request));
  const args = [server.url, JSON.stringify(login), authority, ...texts];
  return JSON.parse((await promisify(execFile)(watcher, args, { timeout: 240_000 })).stdout);
}

test("the library follows a ship in space, over TLS", async (t) => {
  const folder = scratchFolder();
  const [chain, key] = [join(folder, "chain.pem"), join(folder, "key.pem")];
  const make = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...make, "-out", chain, "-keyout", key], { stdio: "ignore" });
  const server = await serve(t, "--game", "drift", "--certificate", chain, "--key", key);
  await assert.rejects(watch(server, {}, ""), { code: 1, stderr: /certificate/ });
  const { status, entities } = await watch(server, {}, chain);
  assert.deepEqual([status.game, status.mismatches, entities[0].own], ["drift", 0, 1]);
  assert.ok(Math.hypot(...entities[0].at) < 1);
  assert.ok(entities.some(({ kind, own, at }) => kind && !own && Math.hypot(...at) > 10));
});

test("the library makes a room and plays a lockstep match, under fog", async (t) => {
  const room = { type: "create_room", seats: [{}, { computer: true }] };
  const server = await serve(t, "--delivery", "lockstep");
  const { status, entities, chunks } = await watch(server, { lobby: true }, "", room, { type: "start_match" });
  assert.deepEqual([status.mode, status.player, chunks], ["match", 1, status.known.length]);
  const halls = entities.filter(({ kind }) => kind === "hall").map(({ own, seen }) => [own, seen]);
  assert.deepEqual(halls.sort(), [
    [0, 0],
    [1, 1],
  ]);
});

async function joinByWire(t, server) {
  const client = new WireClient(await figures("schema"));
  const socket = new WebSocket(server.url, "myriad.bits");
  t.after(() => socket.terminate());
  socket.on("message", (frame) => client.receive(frame));
  await once(socket, "open");
  const ask = (type, fields) => {
    socket.send(client.request(type, fields));
    return until(type, () => client.replies.find((reply) => reply.reply_to === client.lastId));
  };
  const { player } = await ask("login", { rules: [BigInt(client.schema.rules)], ticket: "é", streamed: true });
  assert.equal(BigInt(client.viewer), player);
  return { client, ask, own: () => client.entities().filter(({ owner }) => owner === client.viewer) };
}

test("a client written from docs/authors/wire.md sees its realm and moves a worker", async (t) => {
  const { client, ask, own } = await joinByWire(t, await serve(t));
  const worker = await until("a worker", () => southEastFirst(own()).find(({ kind }) => kind === "worker"));
  assert.deepEqual([client.game, client.settings.units[0].name, worker.health], ["frontier", "worker", 60]);
  const to = [worker.at[0], worker.at[1] + 3 * 256];
  assert.equal((await ask("move", { units: [worker.id], to })).type, "accepted");
  assert.equal((await ask("stop", { units: [12n] })).reason, "unit 12 is not yours");
  await until("the march", () => own().find(({ id }) => id === worker.id).at[1] > to[1] - 256);
  assert.ok([...client.terrain.chunks.values()].flat().some((tile) => tile >> 8 === 1));
});

test("that client reads every frame of a battle to its last bit, and verifies its checksums", async (t) => {
  const server = await serve(t, "--delivery", "streamed", "--scenario", "battle", "--units", 200);
  const { client, ask, own } = await joinByWire(t, server);
  await until("an army", () => own().length > 0);
  const middle = [client.width, client.height].map((tiles) => tiles * 128);
  await ask("attack_move", { units: own().map(({ id }) => id), to: middle });
  await until("deaths", () => client.deaths >= 10);
  const verified = client.checksumsVerified;
  await until("checksums in the thick of it", () => client.checksumsVerified >= verified + 3);
  assert.ok(own().every(({ state, health }) => state && health <= 260));
  assert.equal(new Set(client.entities().map(({ id }) => id)).size, client.entities().length);
});

test("bots show their progress, and end with a report in words", async (t) => {
  const server = await serve(t, "--scenario", "battle", "--units", 100);
  const { code, stdout, stderr } = await myriad("bots", "--url", server.url, "--count", 2, "--seconds", 3);
  assert.equal(code, 0, stdout + stderr);
  assert.match(stderr, /^\d+ of 3 s: \d of 2 playing, \d+ orders/m);
  assert.match(stdout, /^2 bots at ws:.*\n {2}Play {9}at least \d+ ticks(.*\n)+Passed: /);

  const data = scratchFolder();
  const kept = await serve(t, "--data", data);
  const playing = myriad("bots", "--url", kept.url, "--count", 1, "--seconds", 200);
  const [, player] = await until("the bot", () => kept.log.match(/player joined player=(\d+)/));
  const joinedAt = await kept.metric("myriad_tick");
  await until("some play", async () => (await kept.metric("myriad_tick")) > joinedAt + 10);
  await until("a kick", async () => (await myriad("admin", "kick", player, "--data", data)).code === 0);
  const failed = await playing;
  assert.equal(failed.code, 1);
  assert.match(failed.stdout, /FAILED: 1 of 1 dropped out\.\n {2}1 because: /);
});
