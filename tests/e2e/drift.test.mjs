// Drift through the real program: one hash however it is run, and a career that outlasts a kill.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { figures, logIn, myriad, scratchFolder, serve, until } from "./serving.mjs";

const balance = readFileSync(new URL("../../games/drift/balance.toml", import.meta.url), "utf8");

test("a swarm has one hash at any thread count, in WebAssembly, and after a save and load", async () => {
  const hash = async (...flags) => (await figures("sim", ...flags)).hash;
  const swarm = ["--game", "drift", "--scenario", "swarm", "--units", 5000];
  const save = join(scratchFolder(), "swarm");
  const whole = await figures("sim", ...swarm, "--ticks", 120, "--threads", 1);
  assert.ok(whole.deaths > 0 && whole.moving >= 5000);
  assert.equal(await hash(...swarm, "--ticks", 120, "--threads", 7), whole.hash);
  assert.notEqual(await hash(...swarm, "--ticks", 90, "--threads", 2, "--save", save), whole.hash);
  assert.equal(await hash("--load", save, "--ticks", 30, "--wasm", "--partitions", 2), whole.hash);
});

test("a fleet's orders outlast a kill, and go on with nobody logged in", async (t) => {
  const folder = scratchFolder();
  const [data, quick] = [join(folder, "world"), join(folder, "quick.toml")];
  const swift = "thrust = 900\nturn = 200\nspeed = 900\nhold = 60\nmining = 60";
  writeFileSync(quick, balance.replace("thrust = 25\nturn = 40\nspeed = 150\nhold = 60\nmining = 4", swift));
  const account = { name: "ada", password: "correct horse" };
  const first = await serve(t, "--game", "drift", "--data", data, "--balance", quick);
  const pilot = await logIn(first, { ...account, create: true });
  const miner = await until("the miner", async () => {
    const { entities } = await pilot.ask({ type: "look" });
    return entities.find(({ kind, owner }) => kind === "miner" && owner === pilot.welcome.player);
  });
  assert.ok(Math.hypot(...miner.at) > 1e14, "an astronomical unit, in millimetres");
  assert.equal((await pilot.ask({ type: "order", ships: [miner.id], duty: "mine" })).type, "accepted");
  await first.stop("SIGKILL");

  const second = await serve(t, "--data", data);
  await until("ore in store", async () => {
    const since = await second.metric("myriad_tick");
    await until("a while away", async () => (await second.metric("myriad_tick")) > since + 120);
    const back = await logIn(second, { token: pilot.welcome.token });
    const { stores } = await back.hear("company");
    back.socket.close();
    return stores[0]?.amount >= 60;
  });
  assert.equal((await myriad("admin", "grant", "ada", "carrier", "--data", data)).code, 0);
  const back = await logIn(second, account);
  await until("the granted ship", () => back.inbox.some(({ ships }) => ships?.length === 3));
  assert.equal(await second.stop(), 0);
  assert.equal((await myriad("backup", "check", "--data", data)).code, 0);
});

test("what Drift cannot do is refused by name", async () => {
  for (const [words, ...flags] of [
    [/always streamed/, "serve", "--port", 0, "--delivery", "predicted"],
    [/has no matches/, "serve", "--port", 0, "--delivery", "lockstep"],
    [/a swarm has 50 to/, "sim", "--scenario", "swarm", "--units", 3],
  ]) {
    const { code, stderr } = await myriad(...flags, "--game", "drift");
    assert.equal(code, 2, stderr);
    assert.match(stderr, words);
  }
});
