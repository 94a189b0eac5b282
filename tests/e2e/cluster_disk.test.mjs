// A cluster's acknowledgement means that the command is on the disk.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { launch, natsIsOld, startNats } from "./clustering.mjs";
import { figures, logIn, myriad, program, scratchFolder, serve, until } from "./serving.mjs";
import { afterPowerCut, straceFlags } from "./traced_disk.mjs";

const ada = { name: "ada", password: "correct horse", client: 77 };
const clusterWords = (data) => ["cluster", "--workers", 1, "--coordinators", 1, "--port", 0, "--data", data, "--json"];
const copyOf = (data, copy = scratchFolder()) => ["convert", "--to", "sqlite", "--cluster-data", data, "--data", copy];

async function gatewayOf(cluster) {
  const { port } = JSON.parse((await cluster.said(/\{"url.*\}/))[0]);
  return { url: `ws://127.0.0.1:${port}/ws` };
}

async function stopOrder(peer) {
  const unit = await until("a unit", async () =>
    (await peer.ask({ type: "look" })).entities?.find(
      ({ owner, kind }) => owner === peer.welcome.player && kind === "worker",
    ),
  );
  return { type: "stop", units: [unit.id] };
}

// NATS numbers the files of the world's stream from 1.
const fileNumbersIn = (data) =>
  readdirSync(join(data, "nats/jetstream/$G/streams/myriad-world-world/msgs"))
    .filter((name) => name.endsWith(".blk"))
    .map((name) => Number.parseInt(name, 10));

// Adds megabytes to one of the logs of the cluster that runs in this folder.
async function pad(data, log, megabytes) {
  const { username, port } = new URL(readFileSync(join(data, "nats/address"), "utf8"));
  const socket = createConnection(port, "127.0.0.1");
  let heard = "";
  socket.on("data", (piece) => (heard += piece));
  socket.write(`CONNECT {"auth_token":"${username}","verbose":false}\r\nSUB stored 1\r\n`);
  const piece = "x".repeat(1 << 19);
  for (let count = 1; count <= 2 * megabytes; ++count) {
    socket.write(`PUB myriad.world.world.${log} stored ${piece.length}\r\n${piece}\r\n`);
    await until("the padding", () => heard.split('"seq"').length > count);
  }
  socket.destroy();
}

test("a power cut at any acknowledgement loses nothing that was acknowledged", async (t) => {
  const root = realpathSync(scratchFolder());
  const trace = join(scratchFolder(), "trace");
  const data = join(root, "new/world");
  const traced = launch(t, "strace", [...straceFlags(trace), program, ...clusterWords(data), "--checkpoint-ticks", 5]);
  const gateway = await gatewayOf(traced);
  const supervisor = Number(readFileSync(`/proc/${traced.pid}/task/${traced.pid}/children`, "utf8"));
  t.after(() => existsSync(`/proc/${supervisor}`) && process.kill(supervisor, "SIGKILL"));
  const peer = await logIn(gateway, { ...ada, create: true }, { perMessageDeflate: false });
  const order = await stopOrder(peer);
  const answers = [await peer.ask(order), await peer.ask(order)];
  await pad(data, "padding", 9); // NATS begins another file.
  const newFile = `/${Math.max(...fileNumbersIn(data))}.blk`;
  const syncOfNewFile = new RegExp(`sync\\(\\d+<.*${newFile}>`);
  answers.push(await peer.ask(order), await peer.ask(order));
  process.kill(supervisor, "SIGINT");
  assert.equal(await traced.ended(), 0, traced.log);

  const lines = readFileSync(trace, "latin1").trimEnd().split("\n");
  const upTo = (...words) => {
    const at = lines.findIndex((line) => words.every((word) => line.includes(word.replaceAll('"', '\\"'))));
    assert.ok(at > 0, `${words} is not in the trace`);
    return lines.slice(0, at);
  };
  const left = (...cut) => {
    const folder = join(afterPowerCut(root, ...cut), "new/world");
    // SQLite rewrites the journal of matches in place, which the trace cannot undo.
    rmSync(join(folder, "matches"), { recursive: true, force: true });
    return folder;
  };
  const upToAnswer = ({ reply_to }) => upTo('"accepted"', `"reply_to":${reply_to},`);
  assert.equal((await figures(...copyOf(left(upTo('"welcome"'))))).accounts, 1);
  for (const answer of answers) assert.ok((await figures(...copyOf(left(upToAnswer(answer))))).tick >= answer.tick);
  const saved = await figures(...copyOf(left(upTo("saved tick"))));
  assert.match(traced.log, new RegExp(`saved tick ${saved.tick}, hash ${saved.hash}`));

  // The check fails without the syncs of the new file, or those of its folder.
  const last = answers.at(-1);
  const newFileAt = upTo(newFile, "O_CREAT").length;
  for (const path of [syncOfNewFile, /sync\(\d+<.*\/msgs>/]) {
    const faulty = upToAnswer(last).map((line, at) => (at > newFileAt ? line.replace(path, "skipped(") : line));
    assert.ok((await figures(...copyOf(left(faulty)))).tick < last.tick);
  }

  // The cluster goes on, also from a file that is empty or ends in half an entry.
  const halfWrittenAt = lines.findIndex((line, at) => at > newFileAt && syncOfNewFile.test(line));
  for (const [cut, torn, { tick }] of [
    [upToAnswer(last), false, last],
    [lines.slice(0, upTo("pwrite64", newFile).length), true, answers[1]],
    [lines.slice(0, halfWrittenAt), true, answers[1]],
  ]) {
    const folder = left(cut, { torn });
    const cluster = launch(t, program, clusterWords(folder));
    const back = await logIn(await gatewayOf(cluster), { ...ada, client: 78 });
    assert.ok((await back.ask(order)).tick > tick);
    assert.equal(await cluster.stop("SIGINT"), 0);
    assert.ok((await figures(...copyOf(folder))).tick > tick);
  }
});

test("a running cluster is copied with every acknowledged command, while it gives its old files back", async (t) => {
  const data = scratchFolder();
  const cluster = launch(t, program, [...clusterWords(data), "--checkpoint-ticks", 20]);
  const peer = await logIn(await gatewayOf(cluster), { ...ada, create: true });
  const order = await stopOrder(peer);
  assert.equal(spawnSync("flock", ["--nonblock", join(data, "nats/server.lock"), "true"]).status, 1);
  // What lies within 8 MiB of the kept build or of a checkpoint stays.
  await pad(data, "pieces", 34);
  await until("a file to go", () => fileNumbersIn(data).length < Math.max(...fileNumbersIn(data)));
  const { tick } = await peer.ask(order);
  const copy = scratchFolder();
  assert.ok((await figures(...copyOf(data, copy))).tick >= tick);
  assert.equal((await peer.ask(order)).type, "accepted");
  assert.equal((await logIn(await serve(t, "--data", copy), ada)).welcome.player, peer.welcome.player);
  assert.equal(await cluster.stop("SIGINT"), 0);
  assert.doesNotMatch(cluster.log, /starts again|has ended/);
});

test("an outside NATS must promise to sync, or have its store synced, or be accepted as it is", async (t) => {
  const starts = async (...flags) => {
    const worker = launch(t, program, ["coordinator", "--scenario", "battle", "--units", 10, ...flags]);
    await worker.said(/is leading/);
    await worker.stop();
  };
  const refusalOf = async (...flags) => {
    const { code, stderr } = await myriad("worker", ...flags);
    assert.equal(code, 2, stderr);
    return stderr;
  };
  const [plain, other] = [await startNats(t), await startNats(t)];
  assert.match(await refusalOf("--nats", plain.url), /does not say whether it syncs.*--accept-unsynced-nats/);
  await starts("--nats", other.url, "--accept-unsynced-nats");
  await starts("--nats", plain.url, "--nats-store", plain.stores[0]);
  assert.match(await refusalOf("--nats", plain.url, "--nats-store", other.stores[0]), /--nats-store .* is not there/);
  assert.match((await myriad("journal", "--nats", plain.url, "--world", "typo")).stderr, /no world named typo/);

  const password = join(scratchFolder(), "password");
  writeFileSync(password, "\uFEFFsesame\r\n");
  const logInTo = ({ url }) => ["--nats", url, "--nats-user", "myriad", "--nats-password-file", password];
  const manual = readFileSync(new URL("../../docs/operators/cluster.md", import.meta.url), "utf8");
  const accounts = manual
    .match(/^accounts \{.*?^system_account.*?$/ms)[0]
    .replace(/password: ".*?"/, "password: sesame");
  assert.match(await refusalOf(...logInTo(await startNats(t, 1, accounts))), /n0.* acknowledges writes before/);

  const syncing = (index) => (!natsIsOld && index < 2 ? "sync_interval: always" : "");
  const three = await startNats(t, 3, accounts, syncing);
  assert.match(await refusalOf(...logInTo(three), "--nats-store", three.stores[0]), /only a single server/);
  assert.match(await refusalOf(...logInTo(three)), /acknowledges writes before/);
  if (natsIsOld) return;
  await starts(...logInTo(await startNats(t, 1, accounts, syncing)));
  await starts(...logInTo(three), "--accept-unsynced-nats"); // Streams can be made only while all three are up.
  await three.nodes[2].stop();
  await starts(...logInTo(three));
});

for (const words of [(data) => ["serve", "--port", 0, "--data", data, "--json"], clusterWords]) {
  test(`after ${words("")[0]} restarts, each command that is sent again gets its own answer`, async (t) => {
    const data = scratchFolder();
    let orders;
    let token;
    for (const signal of ["SIGTERM", "SIGKILL", "SIGTERM"]) {
      const server = launch(t, program, words(data));
      const peer = await logIn(await gatewayOf(server), { token, client: 77 });
      token = peer.welcome.token;
      const [good, bad] = [await stopOrder(peer), { type: "stop", units: ["12"] }];
      // Other requests use up ids too. Each life adds to what the one before was sent.
      orders = [...(orders ?? []), bad, good, bad, good, good];
      for (const [index, order] of orders.entries()) {
        const id = 1000 * (index + 1);
        peer.socket.send(JSON.stringify({ ...order, id }));
        const answer = await until("an answer", () => peer.inbox.find(({ reply_to }) => reply_to === id));
        assert.equal(answer.type, order.units[0] === "12" ? "refused" : "accepted", `${index} before ${signal}`);
      }
      await server.stop(signal);
    }
  });
}
