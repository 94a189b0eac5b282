// Where a world goes when nobody says.
import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { freePort } from "./clustering.mjs";
import { figures, logged, logIn, ownUnits, refusal, scratchFolder, serve } from "./serving.mjs";

const folderOf = async (server) => (await logged(server, /world in (.*) at tick/))[1];

test("a killed server with no flags comes back with its players", async (t) => {
  t.dataHome = process.env.XDG_DATA_HOME;
  const first = await serve(t);
  assert.equal(await folderOf(first), join(t.dataHome, "myriad/frontier/frontier"));
  const guest = await logIn(first);
  const units = (await ownUnits(guest)).map(({ id }) => id);
  assert.ok(units.length > 0);
  await first.stop("SIGKILL");

  const again = await logIn(await serve(t), { token: guest.welcome.token });
  assert.deepEqual((await ownUnits(again)).map(({ id }) => id).sort(), units.sort());
  // The commands that take --data find it too.
  assert.equal((await figures("admin", "players")).players.length, 1);
  assert.ok((await figures("backup")).backup.startsWith(await folderOf(first)));
  assert.equal((await figures("upgrade", "--dry-run")).same_rules, true);
});

test("another seed, map or game is another world, and the same flags find it again", async (t) => {
  t.dataHome = scratchFolder();
  const map = join(scratchFolder(), "field.map");
  const field = (side) => `type octile\nheight ${side}\nwidth ${side}\nmap\n${`${".".repeat(side)}\n`.repeat(side)}`;
  const visit = async (...flags) => {
    const server = await serve(t, ...flags);
    const folder = await folderOf(server);
    await server.stop();
    assert.doesNotMatch(server.log, /is ignored/);
    return folder;
  };
  writeFileSync(map, field(128));
  const folders = [await visit(), await visit("--seed", 2), await visit("--game", "drift"), await visit("--map", map)];
  writeFileSync(map, field(160));
  folders.push(await visit("--map", map));
  assert.equal(new Set(folders).size, 5);
  assert.deepEqual([await visit("--seed", 1), await visit("--seed", 2)], folders.slice(0, 2));
});

test("two ports have two worlds, in whichever order they start", async (t) => {
  t.dataHome = scratchFolder();
  const ports = [await freePort(), await freePort()];
  const startAll = async (order) => {
    const servers = [];
    for (const port of order) servers.push(await serve(t, "--port", port, "--no-udp"));
    const folders = await Promise.all(servers.map(folderOf));
    await Promise.all(servers.map((server) => server.stop()));
    return folders;
  };
  const [one, other] = await startAll(ports);
  assert.notEqual(one, other);
  assert.deepEqual(await startAll(ports.reverse()), [other, one]);
});

test("--ephemeral and a workload keep nothing, and say so", async (t) => {
  t.dataHome = scratchFolder();
  for (const flags of [["--ephemeral"], ["--scenario", "battle", "--units", 20]]) {
    const server = await serve(t, ...flags);
    await logIn(server);
    await server.stop();
    assert.match(server.log, /nothing is kept/);
  }
  assert.deepEqual(readdirSync(t.dataHome), []);
  assert.match(await refusal("serve", "--ephemeral", "--data", t.dataHome), /cannot go with --data/);
});

test("a ~ that no shell has expanded is the home folder", async (t) => {
  const { HOME } = process.env;
  t.after(() => Object.assign(process.env, { HOME }));
  process.env.HOME = scratchFolder();
  await serve(t, "--data=~/world");
  await figures("backup", "--data=~/world", "--to=~/copies");
  for (const made of ["world/world.db", "copies"]) assert.ok(existsSync(join(process.env.HOME, made)), made);
  assert.match(await refusal("sim", "--ticks", 0, "--map=~no-such-user/a.map"), /there is no user/);
});
