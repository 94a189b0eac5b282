// An operator's day with a kept world: stops, backups, rewinds, a new balance and a full disk.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { figures, logged, logIn, myriad, ownUnits, refusal, scratchFolder, serve, until } from "./serving.mjs";

test("a start resumes what SIGINT saved, alone, and reports flags that it cannot honour", async (t) => {
  const data = join(scratchFolder(), "my wörld");
  const first = await serve(t, "--data", data, "--seed", 5);
  await logIn(first);
  assert.match(await refusal("serve", "--port", 0, "--data", data), /another server is using this data directory/);
  assert.equal(await first.stop("SIGINT"), 0);
  const [, tick, hash] = first.log.match(/saved tick (\d+), hash (\w+)/);

  const second = await serve(t, "--data", data, "--seed", 6, "--scenario", "frontier");
  await logged(second, new RegExp(`resumed .* at tick ${tick}, hash ${hash}`));
  assert.match(second.log, /--seed 6 is ignored: .* was made with 5/);
  assert.doesNotMatch(second.log, /--scenario|not clean/);
});

test("a backup taken while serving restores, with its accounts, to the tick before an order", async (t) => {
  const data = scratchFolder();
  const server = await serve(t, "--data", data);
  const peer = await logIn(server);
  const [unit] = await ownUnits(peer);
  const { tick } = await peer.ask({ type: "move", units: [unit.id], to: [unit.at[0] + 4000, unit.at[1]] });
  const { backup } = await figures("backup", "--data", data);
  assert.ok((await figures("backup", "check", "--data", backup, "--replay")).tick >= tick);
  assert.equal((await figures("upgrade", "--data", data, "--dry-run")).same_rules, true);
  assert.match(await refusal("backup", "restore", "--data", data, "--from", backup), /another server/);
  await server.stop("SIGKILL");

  assert.match(await refusal("backup", "restore", "--data", data), /needs --from BACKUP, --tick T/);
  const restored = await figures("backup", "restore", "--data", data, "--from", backup, "--tick", tick - 1);
  assert.equal(restored.tick, tick - 1);
  assert.ok(existsSync(join(restored.replaced, "accounts.db")));
  const again = await logIn(await serve(t, "--data", data), { token: peer.welcome.token });
  await until("some ticks", async () => (await again.ask({ type: "look" })).tick > tick + 6);
  assert.deepEqual((await ownUnits(again)).find(({ id }) => id === unit.id).at, unit.at);

  const file = join(backup, "world.db");
  writeFileSync(file, readFileSync(file).subarray(0, 9000));
  const check = await myriad("backup", "check", "--data", backup);
  assert.equal(check.code, 1);
  assert.match(check.stderr, /world\.db: the file is damaged/);
});

test("the configuration file sets up storage, flags win over it, and storage logs as JSON", async (t) => {
  const folder = scratchFolder();
  const config = join(folder, "myriad.toml");
  writeFileSync(config, '[storage]\ndata = "world"\ncheckpoint_seconds = 1\n[log]\nformat = "json"\n');
  const server = await serve(t, "--config", config);
  await logIn(server);
  const check = () => figures("backup", "check", "--data", join(folder, "world"));
  await until("a checkpoint", async () => (await check()).checkpoints.length > 1);
  await server.stop();
  const { checkpoints, accounts } = await check();
  assert.ok(checkpoints[1].tick <= 11);
  assert.equal(accounts, 1);
  const lines = server.log.trim().split("\n");
  assert.ok(lines.map((line) => JSON.parse(line).message).some((message) => message.startsWith("saved tick")));

  await serve(t, "--config", config, "--data", join(folder, "other"));
  assert.ok(existsSync(join(folder, "other", "world.db")));
});

test("upgrade ends a killed server's journal with a checkpoint", async (t) => {
  const data = scratchFolder();
  const server = await serve(t, "--data", data);
  await logIn(server);
  await server.stop("SIGKILL");
  const { tick } = await figures("upgrade", "--data", data);
  assert.ok(tick > 0);
  assert.equal((await figures("backup", "check", "--data", data)).checkpoints.at(-1).tick, tick);
});

test("SIGHUP and `admin balance` journal a new balance, and a bad one changes nothing", async (t) => {
  const data = scratchFolder();
  const file = join(scratchFolder(), "balance.toml");
  const balance = readFileSync(new URL("../../games/frontier/balance.toml", import.meta.url), "utf8");
  writeFileSync(file, balance);
  const server = await serve(t, "--data", data, "--balance", file);

  writeFileSync(file, balance.replace("health = 60", "health = -1"));
  process.kill(server.pid, "SIGHUP");
  await logged(server, /the balance is unchanged: .*balance\.toml:\d+: .*health/);
  writeFileSync(file, balance.replace("health = 60", "health = 61"));
  process.kill(server.pid, "SIGHUP");
  const [, tick] = await logged(server, /takes effect on tick (\d+)/);
  await logIn(server);
  writeFileSync(file, balance.replace("health = 60", "health = -1"));
  assert.match(await refusal("admin", "balance", file, "--data", data), /balance\.toml:\d+: .*health/);
  writeFileSync(file, balance.replace("health = 60", "health = 62"));
  await figures("admin", "balance", file, "--data", data);
  assert.equal((await figures("admin", "audit", "--data", data)).audit.length, 2);
  await server.stop("SIGKILL");

  const lines = (await myriad("backup", "journal", "--data", data)).stdout.trim().split("\n");
  const changes = lines.flatMap((line) => {
    const entry = JSON.parse(line);
    return entry.inputs.filter(({ body }) => body.realm).map(({ body }) => [entry.tick, body.units[0].health]);
  });
  assert.deepEqual(changes, [
    [Number(tick), 61],
    [changes[1][0], 62],
  ]);
});

test("a restart or a SIGHUP keeps what `admin balance` set, until the file that it is started with is edited", async (t) => {
  const data = scratchFolder();
  const [file, other] = ["balance.toml", "other.toml"].map((name) => join(scratchFolder(), name));
  const balance = readFileSync(new URL("../../games/frontier/balance.toml", import.meta.url), "utf8");
  const withHealth = (health) => balance.replace("health = 60", `health = ${health}`);
  const session = async (during) => {
    const server = await serve(t, "--data", data, "--balance", file);
    await logIn(server);
    await during?.(server);
    assert.equal(await server.stop(), 0);
    return server.log;
  };
  writeFileSync(file, balance);
  writeFileSync(other, withHealth(62));
  await session(async (server) => {
    await figures("admin", "balance", other, "--data", data);
    process.kill(server.pid, "SIGHUP");
    await logged(server, /has not been edited/);
  });
  writeFileSync(file, `# A comment is no edit.\n${balance}`);
  assert.doesNotMatch(await session(), /takes effect/);
  writeFileSync(file, withHealth(63));
  assert.match(await session(), /takes effect/);
  assert.doesNotMatch(await session(), /takes effect/);
});

test("a disk that refuses writes pauses the world, shows in /healthz, and lets it go on", async (t) => {
  const data = scratchFolder();
  const server = await serve(t, "--data", data, "--checkpoint-ticks", 2);
  const peer = await logIn(server);
  const [unit] = await ownUnits(peer);
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);

  limitFiles(1);
  const [, paused] = await logged(server, /world\.db: .*paused at tick (\d+)/);
  await until("/healthz to fail", async () => (await server.get("/healthz")).status === 503);
  const answer = peer.ask({ type: "stop", units: [unit.id] });
  for (let look = 0; look < 5; ++look) assert.ok((await peer.ask({ type: "look" })).tick <= Number(paused));
  assert.ok(!peer.inbox.some(({ type }) => type === "accepted"));

  limitFiles("unlimited");
  assert.equal((await answer).type, "accepted");
  assert.equal((await server.get("/healthz")).status, 200);
  assert.equal(await server.stop(), 0);
  assert.ok((await figures("backup", "check", "--data", data, "--replay")).tick > Number(paused));
});
