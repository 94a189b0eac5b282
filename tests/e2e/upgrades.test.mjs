// Servers are killed, and builds of other rules take their worlds on. tests/upgrades/vaults.cpp has the editions.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { launch, startNats } from "./clustering.mjs";
import { logIn, program, scratchFolder, until } from "./serving.mjs";

const ada = { name: "ada", password: "correct horse" };
const noCheckpoint = ["--checkpoint-ticks", 1_000_000];

function patched(bytes, before, after) {
  const at = bytes.indexOf(before);
  assert.ok(at >= 0, before);
  bytes.write(after, at);
  return bytes;
}

function edition(number, change = (bytes) => bytes) {
  const file = join(scratchFolder(), "vaults");
  const bytes = patched(readFileSync(join(dirname(program), "vaults")), "VAULTS-EDITION=1", `VAULTS-EDITION=${number}`);
  writeFileSync(file, change(bytes), { mode: 0o755 });
  return file;
}

const [first, second, third] = [edition(1), edition(2), edition(3)];

async function run(t, build, ...args) {
  const running = launch(t, build, args);
  return { code: await running.ended(), log: running.log, printed: running.printed };
}

async function figuresOf(t, build, ...args) {
  const { code, log, printed } = await run(t, build, ...args, "--json");
  assert.equal(code, 0, log);
  return JSON.parse(printed);
}

async function refusalOf(t, build, ...args) {
  const { code, log } = await run(t, build, ...args);
  assert.equal(code, 2, log);
  return log;
}

async function start(t, build, ...args) {
  const running = launch(t, build, [...args, "--port", 0, "--threads", 1, "--json"]);
  const { port } = JSON.parse((await running.said(/\{"url.*\}/))[0]);
  return Object.assign(running, { port, url: `ws://127.0.0.1:${port}/ws` });
}

const vaultOf = async (peer) =>
  (await peer.ask({ type: "look" })).entities?.find(({ owner }) => owner === peer.welcome.player);
const heldBy = async (peer) => (await until("the vault", () => vaultOf(peer))).held;

async function deposit(server, amounts, create = true) {
  const peer = await logIn(server, { ...ada, create });
  await heldBy(peer);
  for (const amount of amounts) assert.equal((await peer.ask({ type: "deposit", amount })).type, "accepted");
  return peer;
}

/** A data folder whose deposits are only in its journal. */
async function killedAfter(t, amounts, build = first) {
  const data = scratchFolder();
  const server = await start(t, build, "serve", "--data", data, ...noCheckpoint);
  await deposit(server, amounts);
  await server.stop("SIGKILL");
  return data;
}

async function heldIn(t, build, data, ...flags) {
  const server = await start(t, build, "serve", "--data", data, ...flags);
  const held = await heldBy(await logIn(server, ada));
  assert.equal(await server.stop(), 0, server.log);
  return held;
}

describe("upgrades", { concurrency: 3 }, () => {
  test("a new build recovers every acknowledged command, as the old rules ran it", async (t) => {
    const old = edition(1);
    const data = await killedAfter(t, [100, 20, 7], old);
    rmSync(old);
    const server = await start(t, second, "serve", "--data", data, ...noCheckpoint);
    assert.match(server.log, /vault\.gold: renamed from coins/);
    assert.equal(await heldBy(await deposit(server, [], false)), 127);
    await deposit(server, [1000], false);
    await server.stop("SIGKILL");
    const checked = await figuresOf(t, third, "backup", "check", "--data", data);
    assert.equal(checked.tick, checked.last_tick);
    assert.equal(await heldIn(t, second, data), 2127);
  });

  test("the old build's libraries may be gone", async (t) => {
    const libraries = scratchFolder();
    const [, zlib] = execFileSync("ldd", [first], { encoding: "utf8" }).match(/libz\.so\.1 => (\S+)/);
    writeFileSync(join(libraries, "libZ.so.1"), patched(readFileSync(zlib), "libz.so.1\0", "libZ.so.1"));
    const old = edition(1, (bytes) => patched(bytes, "libz.so.1\0", "libZ.so.1"));
    const data = scratchFolder();
    const server = await start(t, "env", `LD_LIBRARY_PATH=${libraries}`, old, "serve", "--data", data, ...noCheckpoint);
    await deposit(server, [5]);
    await server.stop("SIGKILL");
    rmSync(libraries, { recursive: true });
    assert.equal((await run(t, old, "--help")).code, 127);
    assert.equal(await heldIn(t, second, data), 5);
  });

  test("a tick that crashed the old rules runs under the mended ones", async (t) => {
    const data = scratchFolder();
    const server = await start(t, first, "serve", "--data", data, ...noCheckpoint);
    (await deposit(server, [100])).socket.send(JSON.stringify({ type: "deposit", id: 99, amount: 13 }));
    await server.ended();
    assert.match(server.log, /crashed on tick/);
    assert.equal(await heldIn(t, second, data), 126);
  });

  test("a migration that loses a value is counted, and refused until that is accepted", async (t) => {
    const data = await killedAfter(t, [50]);
    const trial = await figuresOf(t, third, "upgrade", "--dry-run", "--data", data);
    assert.deepEqual([trial.values_lost, trial.unreplayable_ticks], [1, 0]);
    assert.match(Object.keys(trial.losses).join(), /^kind vault\.gold: range was/);
    for (const command of [["serve", "--port", 0], ["upgrade"]])
      assert.match(await refusalOf(t, third, ...command, "--data", data), /values lost: 1.*--accept-loss/s);

    const [replay, save] = [join(scratchFolder(), "all.replay"), join(scratchFolder(), "all.save")];
    assert.equal(await heldIn(t, first, data), 50);
    await figuresOf(t, first, "record", replay, "--data", data);
    await figuresOf(t, first, "replay", replay, "--save", save);
    assert.match(await refusalOf(t, third, "sim", "--load", save, "--save", save), /--accept-loss/);
    assert.match(await refusalOf(t, third, "import", save, "--load", save, "--save", save), /--accept-loss/);

    assert.equal(await heldIn(t, third, data, "--accept-loss"), 10);
    const [backup] = readdirSync(join(data, "backups"));
    assert.equal(await heldIn(t, first, join(data, "backups", backup)), 50);
  });

  test("a journal whose build was not kept is refused, until the operator chooses", async (t) => {
    const data = await killedAfter(t, [4]);
    rmSync(join(data, "builds.db"));
    const refusal = await refusalOf(t, second, "serve", "--port", 0, "--data", data);
    assert.match(refusal, /it was not kept.*--replay-anyway.*--discard-journal/);
    assert.equal(await heldIn(t, second, data, "--replay-anyway"), 8);
  });

  test("a backup of old rules is restored to any tick", async (t) => {
    const data = await killedAfter(t, [30]);
    const { last_tick: deposited } = await figuresOf(t, first, "backup", "check", "--data", data);
    const server = await start(t, first, "serve", "--data", data, ...noCheckpoint);
    await deposit(server, [9], false);
    const { backup } = await figuresOf(t, first, "backup", "--data", data);
    await server.stop();
    const restored = join(scratchFolder(), "restored");
    await figuresOf(t, second, "backup", "restore", "--data", restored, "--from", backup, "--tick", deposited);
    assert.equal(await heldIn(t, second, restored), 30);
  });

  test("a kept replay plays every tick, and its build stays only as long as it does", async (t) => {
    const world = await killedAfter(t, [1, 2, 3, 4]);
    const data = scratchFolder();
    const file = join(data, "replays", "old.replay");
    mkdirSync(dirname(file));
    const { tick: last } = await figuresOf(t, first, "record", file, "--data", world);
    const page = scratchFolder();
    const serveMatches = async (build, client) => {
      writeFileSync(join(page, "myriad-client.wasm"), client);
      return start(t, build, "serve", "--delivery", "lockstep", "--data", data, "--page", page);
    };
    const rules = BigInt((await figuresOf(t, first, "schema")).rules);
    const clientFrom = (server) =>
      fetch(`http://127.0.0.1:${server.port}/rules/${rules.toString(16).padStart(16, "0")}.wasm`);
    await (await serveMatches(first, "the first client")).stop();
    const server = await serveMatches(second, "the second client");
    assert.equal(await (await clientFrom(server)).text(), "the first client");
    await server.stop();

    const recorded = await figuresOf(t, first, "replay", file, "--tick", last - 1);
    const played = await figuresOf(t, second, "replay", file, "--verify", "--tick", last - 1);
    assert.deepEqual(played, { ...recorded, rules: "kept" });
    const copy = join(scratchFolder(), "copy.replay");
    copyFileSync(file, copy);
    assert.match(await refusalOf(t, second, "replay", copy, "--verify"), /other rules.*--data/);
    assert.equal((await figuresOf(t, second, "replay", copy, "--verify", "--data", data)).tick, last);

    const { size } = statSync(join(data, "builds.db"));
    rmSync(file);
    assert.equal((await clientFrom(await serveMatches(second, "the second client"))).status, 404);
    assert.ok(statSync(join(data, "builds.db")).size < size);
  });

  test("a cluster that was killed is taken on with every acknowledged command", async (t) => {
    const flags = ["cluster", "--workers", 2, "--data", scratchFolder(), ...noCheckpoint];
    const old = await start(t, first, ...flags);
    await deposit(old, [40, 2]);
    const roles = readFileSync(`/proc/${old.pid}/task/${old.pid}/children`, "utf8").trim().split(" ");
    old.signal("SIGSTOP");
    for (const pid of roles) process.kill(Number(pid), "SIGKILL");
    await old.stop("SIGKILL");

    assert.match(await refusalOf(t, third, ...flags, "--port", 0), /values lost: 1.*--accept-loss/s);
    const cluster = await start(t, second, ...flags);
    assert.equal(await heldBy(await deposit(cluster, [], false)), 42);
    assert.equal(await cluster.stop(), 0, cluster.log);
  });

  test("a cluster gets past a rule that crashes its workers, and loses only that message", async (t) => {
    const data = scratchFolder();
    const cluster = await start(t, first, "cluster", "--workers", 2, "--data", data, "--keep-journal");
    (await deposit(cluster, [100])).socket.send(JSON.stringify({ type: "deposit", id: 99, amount: 13 }));
    await cluster.said(/the rule of entity \d+ crashed on tick/);
    await cluster.said(/crashes on tick \d+ \(Aborted\); dropping the "deposit"/);
    await cluster.said(/dropping the.*serves from tick/s);
    const peer = await deposit(cluster, [5], false);
    await until("the next deposit", async () => (await heldBy(peer)) === 105);
    assert.equal(await cluster.stop(), 0, cluster.log);
    const copy = ["convert", "--to", "sqlite", "--cluster-data", data, "--data", scratchFolder(), "--replay"];
    assert.ok((await figuresOf(t, first, ...copy)).checkpoints_matched > 1);
  });

  test("a cluster stops at a crash that no repair gets past, and the mended rules run that tick", async (t) => {
    const flags = ["cluster", "--workers", 2, "--data", scratchFolder(), ...noCheckpoint];
    const cluster = await start(t, first, ...flags);
    (await deposit(cluster, [100])).socket.send(JSON.stringify({ type: "deposit", id: 99, amount: 99 }));
    assert.equal(await cluster.ended(), 2, cluster.log);
    assert.match(cluster.log, /tick \d+ crashes outside any rule.*the cluster has stopped.*lost nothing/s);
    const mended = await start(t, second, ...flags);
    assert.equal(await heldBy(await deposit(mended, [], false)), 100 + 2 * 99);
    assert.equal(await mended.stop(), 0, mended.log);
  });

  test("a coordinator copies the world within NATS before it upgrades", async (t) => {
    const nats = ["--nats", (await startNats(t)).url, "--accept-unsynced-nats"];
    await figuresOf(t, first, "convert", "--to", "cluster", "--data", await killedAfter(t, [50]), ...nats);
    const coordinator = launch(t, third, ["coordinator", ...nats, "--upgrade", "--accept-loss"]);
    const [, name] = await coordinator.said(/as it was is kept in --world ([\w-]+)\n/);
    const copy = scratchFolder();
    await figuresOf(t, first, "convert", "--to", "sqlite", "--data", copy, ...nats, "--world", name);
    assert.equal(await heldIn(t, first, copy), 50);
  });

  test("a local cluster is rewound to the tick before a command, within its configured window", async (t) => {
    const data = scratchFolder();
    const config = join(scratchFolder(), "server.toml");
    writeFileSync(config, "[storage]\ncheckpoint_seconds = 1\nrewind_minutes = 10\n");
    const flags = ["cluster", "--workers", 1, "--data", data, "--config", config];
    const cluster = await start(t, first, ...flags);
    const peer = await deposit(cluster, [40]);
    const { tick } = await peer.ask({ type: "deposit", amount: 2 });
    await until("more checkpoints", async () => (await peer.ask({ type: "look" })).tick > tick + 40);
    const rewind = ["backup", "restore", "--data", data, "--tick"];
    assert.match(await refusalOf(t, first, ...rewind, tick - 1), /another server/);
    await cluster.stop();
    assert.doesNotMatch(cluster.log, /ignores/);
    const copy = ["convert", "--to", "sqlite", "--cluster-data", data, "--data", scratchFolder(), "--replay"];
    assert.ok((await figuresOf(t, first, ...copy)).checkpoints_matched > 4);
    assert.match(await refusalOf(t, first, ...rewind, 1_000_000), /the last tick that the cluster holds/);
    assert.equal((await figuresOf(t, first, ...rewind, tick - 1)).tick, tick - 1);
    const again = await start(t, first, ...flags);
    assert.equal(await heldBy(await deposit(again, [], false)), 40);
    await again.stop();
    assert.doesNotMatch(again.log, /as it was is kept/);
  });

  test("a cluster that loses a value in an upgrade is first kept as it was", async (t) => {
    const flags = (data) => ["cluster", "--workers", 1, "--coordinators", 1, "--data", data];
    const data = scratchFolder();
    const old = await start(t, first, ...flags(data));
    await deposit(old, [30]);
    await old.stop();
    // The copy that a refused upgrade makes is out of date once the old build has run again.
    assert.match(await refusalOf(t, third, ...flags(data), "--port", 0), /as it was is kept/);
    assert.doesNotMatch(await refusalOf(t, third, ...flags(data), "--port", 0), /as it was is kept/);
    const resumed = await start(t, first, ...flags(data));
    await deposit(resumed, [20], false);
    await resumed.stop();
    assert.doesNotMatch(resumed.log, /as it was is kept/);
    const lossy = await start(t, third, ...flags(data), "--accept-loss");
    const [, copy] = await lossy.said(/as it was is kept in (\S+)/);
    assert.equal(await heldBy(await deposit(lossy, [], false)), 10);
    await lossy.stop();
    const back = await start(t, second, ...flags(copy));
    assert.equal(await heldBy(await deposit(back, [], false)), 50);
    await back.stop();
  });

  test("a damaged kept build fails a check, and a restore without one asks before it replaces a world", async (t) => {
    const data = scratchFolder();
    const old = await start(t, first, "serve", "--data", data, ...noCheckpoint);
    await deposit(old, [40, 2]);
    const { backup } = await figuresOf(t, first, "backup", "--data", data);
    await old.stop();
    const builds = join(backup, "builds.db");
    writeFileSync(builds, readFileSync(builds).fill(0, 1_000_003, 1_000_103));
    const check = await run(t, first, "backup", "check", "--data", backup);
    assert.deepEqual([check.code, /kept build is damaged.*may be removed/.test(check.log)], [1, true]);

    for (const folder of [backup, data]) rmSync(join(folder, "builds.db"));
    const restore = ["backup", "restore", "--data", data, "--from", backup];
    assert.match(await refusalOf(t, second, ...restore), /nothing was restored.*--replay-anyway/);
    await figuresOf(t, second, ...restore, "--replay-anyway");
    assert.equal(await heldIn(t, second, data), 84); // The second edition doubles each deposit.
  });
});
