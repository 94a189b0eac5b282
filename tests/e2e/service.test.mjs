// What a server under systemd counts on: scheduled backups, files that its user can open, and the watchdog.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chownSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "./clustering.mjs";
import {
  connect,
  figures,
  logged,
  logIn,
  myriad,
  ownUnits,
  program,
  refusal,
  scratchFolder,
  serve,
  until,
} from "./serving.mjs";

const nobody = 65534;
const asRoot = { skip: process.getuid() !== 0 && "only root can make files for another user" };
const treeOf = (folder) => [folder, ...execFileSync("find", [folder], { encoding: "utf8" }).trim().split("\n")];
const ownersIn = (folder) => [...new Set(treeOf(folder).map((file) => statSync(file).uid))];

// A server backs up at once when its last backup is older than the period.
function overdue(data) {
  const last = join(data, "backups/scheduled-20200101-000000");
  mkdirSync(last, { recursive: true });
  utimesSync(last, new Date("2020-01-01"), new Date("2020-01-01"));
  return ["--data", data];
}

for (const [what, flags] of [
  ["a world", []],
  ["accounts alone", ["--delivery", "lockstep"]],
]) {
  test(`${what}: backed up on a schedule, with the age exported, and restored`, async (t) => {
    const data = scratchFolder();
    const first = await serve(t, "--data", data, ...flags);
    const { token } = (await logIn(first)).welcome;
    await first.stop();

    const server = await serve(t, ...overdue(data), ...flags);
    const [, backup] = await logged(server, /backed up to (\S+)/);
    assert.ok((await server.metric("myriad_backup_age_seconds")) < 600);
    assert.equal(await server.metric("myriad_backups_failed_total"), 0);
    const elsewhere = join(scratchFolder(), "world");
    assert.equal((await figures("backup", "restore", "--data", elsewhere, "--from", backup)).accounts, 1);
    await logIn(await serve(t, "--data", elsewhere, ...flags), { token });
  });
}

test("a scheduled backup that fails its check is counted, and removes none", async (t) => {
  const data = scratchFolder();
  writeFileSync(join(data, "notes.db"), "This is no database, though it is long enough to be read as one.".repeat(99));
  const server = await serve(t, ...overdue(data), "--backups-kept", 1);
  await logged(server, /the scheduled backup failed.*notes\.db/);
  assert.equal(await server.metric("myriad_backups_failed_total"), 1);
  assert.ok((await server.metric("myriad_backup_age_seconds")) > 86_400);
  assert.deepEqual(readdirSync(join(data, "backups")), ["scheduled-20200101-000000"]);
});

test("a running cluster is backed up on a schedule and by hand, and restored by root", async (t) => {
  const data = scratchFolder();
  const start = async (...flags) => {
    const words = ["cluster", "--workers", 1, "--coordinators", 1, "--port", 0, "--no-udp", ...flags];
    const cluster = launch(t, program, words);
    return Object.assign(cluster, { url: `ws://${(await cluster.said(/Open http:..(\S+)/))[1]}ws` });
  };
  const first = await start(...overdue(data));
  await first.said(/backed up to/);
  const early = await logIn(first);
  const units = (await ownUnits(early)).length;
  const { backup } = await figures("backup", "--data", data);
  const late = await logIn(first);
  assert.match(await refusal("backup", "restore", "--data", data, "--from", backup), /another server/);
  await first.stop();

  const owner = process.getuid() === 0 ? nobody : process.getuid();
  execFileSync("chown", ["-R", String(owner), data]);
  const { replaced } = await figures("backup", "restore", "--data", data, "--from", backup);
  assert.deepEqual(ownersIn(data), [owner]);
  const undo = await figures("backup", "--data", replaced);
  assert.equal((await figures("backup", "check", "--data", undo.backup)).accounts, 2);
  const second = await start("--data", data);
  assert.equal((await ownUnits(await logIn(second, { token: early.welcome.token }))).length, units);
  assert.equal((await (await connect(second)).ask({ type: "login", token: late.welcome.token })).type, "refused");
  await second.stop();
});

test("whatever root does to a service's folder, its user still owns all of it", asRoot, async (t) => {
  const data = scratchFolder();
  const server = await serve(t, "--data", data);
  await logIn(server);
  await server.stop("SIGKILL");
  execFileSync("chown", ["-R", `${nobody}:${nobody}`, data]);

  const { backup } = await figures("backup", "--data", data);
  await figures("backup", "check", "--data", data);
  await figures("backup", "restore", "--data", data, "--from", backup);
  await figures("upgrade", "--data", data);
  assert.equal((await myriad("backup", "journal", "--data", data)).code, 0);
  assert.deepEqual(ownersIn(data), [nobody]);
});

test("prepare-service hands over a key that only root can read, and a folder for backups", asRoot, async () => {
  const [etc, secrets, disk] = [scratchFolder(), scratchFolder(), scratchFolder()];
  chownSync(secrets, nobody, nobody);
  for (const name of ["chain.pem", "key.pem"]) writeFileSync(join(etc, name), name, { mode: 0o600 });
  const prepare = (backups) => {
    const config = `[network]\ncertificate = "chain.pem"\nkey = "key.pem"\n[storage]\nbackups = "${backups}"\n`;
    writeFileSync(join(etc, "server.toml"), config);
    return myriad("prepare-service", "--config", join(etc, "server.toml"), "--secrets", secrets);
  };
  assert.equal((await prepare(join(disk, "backups"))).code, 0);
  assert.equal(readFileSync(join(secrets, "key.pem"), "utf8"), "key.pem");
  assert.equal(statSync(join(secrets, "key.pem")).mode & 0o077, 0);
  assert.deepEqual([ownersIn(secrets), ownersIn(join(disk, "backups"))], [[nobody], [nobody]]);

  assert.match((await prepare(etc)).stderr, /holds more than backups, so its owner is unchanged/);
  assert.deepEqual(ownersIn(etc), [0]);
});

test("a server tells systemd that it is ready, and then that it is alive", async (t) => {
  const trace = join(scratchFolder(), "trace");
  const watched = ["-o", trace, "-s", 200, "-e", "trace=sendto", "-E", `NOTIFY_SOCKET=${trace}.socket`];
  const tracing = launch(t, "strace", ["-D", ...watched, program, "serve", "--ephemeral", "--port", 0]);
  await tracing.said(/Open http/);
  await until("two signs of life", () => /READY=1(.*WATCHDOG=1){2}/s.test(readFileSync(trace, "utf8")));
});
