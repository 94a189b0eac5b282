// The cluster's commands as an operator would use them, with real processes and a real nats-server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, startNats, startRole } from "./clustering.mjs";
import { figures, logIn, myriad, ownUnits, program, scratchFolder, serve, until } from "./serving.mjs";

const outcomeOf = ({ tick, units, moving, deaths, hash }) => ({ tick, units, moving, deaths, hash });

for (const world of [
  ["--scenario", "battle", "--units", 400, "--ticks", 150],
  ["--game", "drift", "--scenario", "swarm", "--units", 500, "--ticks", 90],
]) {
  test(`workers give one process's hash while regions move: ${world.join(" ")}`, async () => {
    const alone = await figures("sim", ...world);
    assert.ok(alone.deaths > 0);
    for (const workers of [1, 2, 4]) {
      const divided = await figures("sim", ...world, "--workers", workers, "--shuffle-ticks", 7);
      assert.deepEqual(outcomeOf(divided), outcomeOf(alone));
      if (workers > 1) assert.ok(divided.crossings > 0 && divided.regions_moved > 10, JSON.stringify(divided));
    }
  });
}

test("a world is saved from workers, and loaded onto them", async () => {
  const file = join(scratchFolder(), "world");
  await figures("sim", "--ticks", 30, "--workers", 2, "--save", file);
  const alone = outcomeOf(await figures("sim", "--ticks", 60));
  assert.deepEqual(outcomeOf(await figures("sim", "--load", file, "--ticks", 30, "--workers", 3)), alone);
  assert.equal((await figures("sim", "--load", file, "--ticks", 0, "--workers", 1)).tick, 30);
});

function childrenOf(pid) {
  const pids = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);
  return pids.map((child) => ({ pid: child, role: readFileSync(`/proc/${child}/cmdline`, "utf8").split("\0")[1] }));
}

test("a world goes from one server to a local cluster and back, with its accounts", async (t) => {
  const [before, clustered, after] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const ada = { name: "ada", password: "correct horse" };
  const ownedBy = async (peer) =>
    (await peer.ask({ type: "look" })).entities
      .filter(({ owner }) => owner === peer.welcome.player)
      .map(({ id }) => id);
  const single = await serve(t, "--data", before, "--units", 100);
  const first = await logIn(single, { ...ada, create: true });
  const [oldest] = await ownedBy(first);
  await single.stop();
  assert.match((await myriad("cluster", "--workers", 1, "--data", before)).stderr, /single server's world/);
  const converted = await figures("convert", "--to", "cluster", "--data", before, "--cluster-data", clustered);
  assert.match(single.log, new RegExp(`saved tick ${converted.tick}, hash ${converted.hash}`));
  assert.match(
    (await myriad("convert", "--to", "cluster", "--data", before, "--cluster-data", clustered)).stderr,
    /already/,
  );
  assert.match((await myriad("serve", "--data", clustered)).stderr, /holds a cluster's world/);

  const cluster = launch(t, program, [
    "cluster",
    "--workers",
    2,
    "--gateways",
    2,
    "--port",
    0,
    "--data",
    clustered,
    "--json",
  ]);
  const { port, port_2: secondPort } = JSON.parse((await cluster.said(/\{"url.*\}/))[0]);
  const [one, other] = [port, secondPort].map((number) => ({ url: `ws://127.0.0.1:${number}/ws` }));
  assert.ok((await ownedBy(await logIn(one, { token: first.welcome.token }))).includes(oldest));
  await logIn(other, { name: "bea", password: "battery staple", create: true });
  assert.equal((await fetch(`http://127.0.0.1:${port}/healthz`)).status, 200);
  assert.match((await myriad("admin", "players", "--data", clustered)).stdout, /ada/);
  const report = await figures("bots", "--url", one.url, "--count", 2, "--seconds", 4);
  assert.ok(report.checksums > 0 && report.mismatches === 0);

  // A gateway that hangs is replaced, on the same port.
  process.kill(childrenOf(cluster.pid).find(({ role }) => role === "gateway").pid, "SIGSTOP");
  await cluster.said(/a gateway has hung/);
  await until("the new gateway", () => logIn(one, ada).catch(() => false));

  const children = childrenOf(cluster.pid);
  assert.equal(children.length, 7);
  assert.equal(await cluster.stop("SIGINT"), 0);
  assert.ok(children.every(({ pid }) => !existsSync(`/proc/${pid}`)));
  const back = await figures("convert", "--to", "sqlite", "--data", after, "--cluster-data", clustered);
  assert.match(cluster.log, new RegExp(`saved tick ${back.tick}, hash ${back.hash}`));
  const again = await serve(t, "--data", after);
  await logIn(again, { name: "bea", password: "battery staple" });
  assert.ok((await ownedBy(await logIn(again, ada))).includes(oldest));
});

test("a cluster's gateway hands jobs to its clients, and accepts their answers", async (t) => {
  const config = join(scratchFolder(), "jobs.toml");
  writeFileSync(config, "[jobs]\nleast_microseconds = 0\ntrials = 1\nanswer_ms = 2000\ndeadline_ms = 4000\n");
  const flags = ["--config", config, "--fog", "open"];
  const cluster = launch(t, program, ["cluster", "--workers", 2, "--port", 0, ...flags, "--json"]);
  const { port } = JSON.parse((await cluster.said(/\{"url.*\}/))[0]);
  launch(t, program, ["bots", "--url", `ws://127.0.0.1:${port}/ws`, "--count", 4, "--seconds", 600, "--jobs"]);
  const metrics = await until("an accepted job", async () => {
    const text = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
    return /^myriad_jobs_accepted_total [1-9]/m.test(text) && text;
  });
  assert.match(metrics, /^myriad_helpers_excluded_total 0$/m);
  assert.equal(await cluster.stop("SIGINT"), 0);
});

test("a cluster reloads an edited balance at a SIGHUP or a start, and otherwise keeps `admin balance`", async (t) => {
  const data = scratchFolder();
  const [file, other] = ["balance.toml", "other.toml"].map((name) => join(scratchFolder(), name));
  const balance = readFileSync(new URL("../../games/frontier/balance.toml", import.meta.url), "utf8");
  const write = (path, health) => writeFileSync(path, balance.replace("health = 60", `health = ${health}`));
  const run = async (during) => {
    const flags = ["--units", 100, "--data", data, "--balance", file, "--port", 0, "--json"];
    const cluster = launch(t, program, ["cluster", "--workers", 1, "--coordinators", 1, ...flags]);
    await cluster.said(/\{"url.*\}/);
    await during(cluster);
    assert.equal(await cluster.stop(), 0);
  };
  const healthInWorld = async () => {
    const { backup } = await figures("backup", "--data", data);
    const server = await serve(t, "--data", backup);
    const peer = await logIn(server);
    const health = Math.min(...(await ownUnits(peer)).map((unit) => unit.health));
    await server.stop();
    return health;
  };
  write(file, 1);
  await run(async (cluster) => {
    write(file, 2);
    cluster.signal("SIGHUP");
    await cluster.said(/takes effect on tick/);
    write(other, 3);
    await figures("admin", "balance", other, "--data", data);
  });
  await figures("backup", "restore", "--data", data, "--from", (await figures("backup", "--data", data)).backup);
  await run(async (cluster) => {
    cluster.signal("SIGHUP");
    await cluster.said(/has not been edited/);
    assert.doesNotMatch(cluster.log, /takes effect/);
  });
  write(file, 4);
  await run(async (cluster) => {
    await cluster.said(/takes effect on tick/);
    await figures("admin", "announce", "a new balance", "--data", data);
  });
  assert.equal(await healthInWorld(), 4);
});

test("a gateway's matches have the cluster's --map and --balance", async (t) => {
  const [map, file] = ["plain.map", "balance.toml"].map((name) => join(scratchFolder(), name));
  writeFileSync(map, `type octile\nheight 96\nwidth 96\nmap\n${`${".".repeat(96)}\n`.repeat(96)}`);
  const balance = readFileSync(new URL("../../games/frontier/balance.toml", import.meta.url), "utf8");
  writeFileSync(file, balance.replace("health = 60", "health = 7"));
  const flags = ["--scenario", "battle", "--units", 50, "--map", map, "--balance", file, "--port", 0, "--json"];
  const cluster = launch(t, program, ["cluster", "--workers", 1, "--coordinators", 1, ...flags]);
  const { port } = JSON.parse((await cluster.said(/\{"url.*\}/))[0]);
  const host = await logIn({ url: `ws://127.0.0.1:${port}/ws` }, { lobby: true });
  const room = { type: "create_room", map: "plain.map", seats: [{ team: 1 }, { team: 2, computer: true }] };
  for (const request of [room, { type: "start_match" }]) {
    const answer = await host.ask(request);
    assert.equal(answer.type, "done", answer.reason);
  }
  const hasFrailWorker = ({ entities }) => entities?.some(({ health }) => health === 7);
  await until("a worker of that balance", async () => hasFrailWorker(await host.ask({ type: "look" })));
  assert.equal(await cluster.stop(), 0);
});

test("a gateway's match goes on after a new epoch, and after the gateway is killed", async (t) => {
  const flags = ["--coordinators", 1, "--units", 50, "--data", scratchFolder(), "--port", 0, "--json"];
  const cluster = launch(t, program, ["cluster", "--workers", 1, ...flags]);
  const server = { url: `ws://127.0.0.1:${JSON.parse((await cluster.said(/\{"url.*\}/))[0]).port}/ws` };
  let host = await logIn(server, { lobby: true });
  const { token } = host.welcome;
  await host.ask({ type: "create_room" });
  const { code } = await host.hear("room");
  await host.ask({ type: "start_match" });
  for (const victim of ["coordinator", "gateway"]) {
    const { tick } = await host.ask({ type: "look" });
    await until("play", async () => (await host.ask({ type: "look" })).tick >= tick + 10);
    process.kill(childrenOf(cluster.pid).find(({ role }) => role === victim).pid, "SIGKILL");
    await until("the connection to close", () => host.closed);
    host = await until("the gateway", () => logIn(server, { token, room: code }).catch(() => false));
    assert.equal((await host.hear("room")).seat, 1);
    assert.ok((await host.ask({ type: "look" })).tick > tick);
  }
  assert.equal(await cluster.stop(), 0);
});

test("two players on different gateways play one match", async (t) => {
  const flags = ["--gateways", 2, "--units", 50, "--data", scratchFolder(), "--port", 0, "--json"];
  const cluster = launch(t, program, ["cluster", "--workers", 1, ...flags]);
  const { port, port_2: secondPort } = JSON.parse((await cluster.said(/\{"url.*\}/))[0]);
  const [one, other] = [port, secondPort].map((number) => ({ url: `ws://127.0.0.1:${number}/ws` }));
  const host = await logIn(one, { lobby: true });
  await host.ask({ type: "create_room" });
  const { code } = await host.hear("room");
  const guest = await logIn(other, { room: code.toLowerCase() });
  assert.equal((await guest.hear("room")).seat, 2);
  await host.ask({ type: "start_match" });
  const isOwn = ({ owner, kind }) => owner === "2" && kind === "worker";
  const own = await until("its workers", async () => (await guest.ask({ type: "look" })).entities.find(isOwn));
  assert.equal((await guest.ask({ type: "stop", units: [own.id] })).type, "accepted");

  await host.ask({ type: "resign" });
  const { replay } = await guest.hear("score");
  await until("its replay", async () => (await guest.ask({ type: "list_rooms" })).replays[0]?.name === replay);
  const download = async (number) => (await fetch(`http://127.0.0.1:${number}/replays/${replay}`)).arrayBuffer();
  const original = await download(port);
  assert.ok(original.byteLength > 1000);
  assert.deepEqual(await download(secondPort), original);
  assert.equal(await cluster.stop(), 0);
});

test("a cluster reads the copies in --secrets", async (t) => {
  const [config, secrets] = [join(scratchFolder(), "server.toml"), scratchFolder()];
  writeFileSync(config, '[network]\nmetrics_token_file = "only-root-reads-this"\n');
  writeFileSync(join(secrets, "metrics-token"), "a-long-random-token");
  const flags = ["cluster", "--workers", 1, "--units", 50, "--ephemeral", "--port", 0, "--config", config];
  assert.match((await myriad(...flags)).stderr, /only-root-reads-this/);
  const cluster = launch(t, program, [...flags, "--secrets", secrets]);
  await cluster.said(/Serving on a cluster/);
  assert.equal(await cluster.stop(), 0);
});

test("a gateway names the configuration keys that it cannot heed", async (t) => {
  const config = join(scratchFolder(), "server.toml");
  writeFileSync(config, "[storage]\nrewind_minutes = 60\n");
  const gateway = await startRole(t, "gateway", "--nats", (await startNats(t)).url, "--config", config);
  await gateway.said(/waiting for a coordinator/);
  assert.match(gateway.log, /ignores storage\.rewind_minutes.*--rewind-minutes/);
  assert.doesNotMatch(gateway.log, /checkpoint_seconds/);
});

test("a cluster that cannot start says why, and leaves nothing running", async () => {
  const { code, stderr } = await myriad("cluster", "--workers", 2, "--port", 0, "--scenario", "nowhere");
  assert.equal(code, 2);
  assert.match(stderr, /--scenario/);
  for (const [, pid] of stderr.matchAll(/process (\d+)/g)) assert.ok(!existsSync(`/proc/${pid}`));
});

test("NATS may demand TLS, a certificate and a password", async (t) => {
  const folder = scratchFolder();
  const make =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -out chain.pem -keyout key.pem";
  execFileSync("openssl", [...make.split(" "), "-addext", "subjectAltName=DNS:localhost"], {
    cwd: folder,
    stdio: "ignore",
  });
  const [chain, key] = [join(folder, "chain.pem"), join(folder, "key.pem")];
  const tls = `tls { cert_file: "${chain}", key_file: "${key}", ca_file: "${chain}", verify: true, timeout: 20 }`;
  const { port } = await startNats(t, 1, `${tls}\nauthorization { user: myriad, password: sesame, timeout: 20 }`);
  const secure = ["--nats-authority", chain, "--nats-certificate", chain, "--nats-key", key];
  const url = (password) => ["--nats", `tls://myriad:${password}@localhost:${port}`];

  const wrong = await myriad("worker", ...url("guess"), ...secure);
  assert.equal(wrong.code, 2);
  assert.match(wrong.stderr, /Authorization Violation/i);
  assert.doesNotMatch(wrong.stderr, /guess/);
  assert.match((await myriad("worker", ...url("sesame"))).stderr, /SSL|certificate/);
  writeFileSync(join(folder, "empty.pem"), "");
  assert.match(
    (await myriad("worker", ...url("sesame"), "--nats-authority", join(folder, "empty.pem"))).stderr,
    /--nats-authority/,
  );
  assert.match((await myriad("worker", ...url("sesame"), "--world", "a.b")).stderr, /--world/);

  const coordinator = await startRole(
    t,
    "coordinator",
    ...url("sesame"),
    ...secure,
    "--scenario",
    "battle",
    "--units",
    50,
  );
  const workers = [await startRole(t, "worker", ...url("sesame"), ...secure)];
  await until("ticks", async () => (await workers[0].metric("tick")) > 3);
  workers.push(await startRole(t, "worker", ...url("sesame"), ...secure));
  await until("the second worker", async () => (await coordinator.metric("workers")) === 2);
  assert.equal(await workers[0].stop(), 0);
  assert.match(workers[0].log, /has handed its share over/);
});

test("old checkpoints are dropped, and the world outlives a restart of all three NATS nodes", async (t) => {
  const nats = await startNats(t, 3);
  const world = ["--scenario", "battle", "--units", 50, "--checkpoint-ticks", 5];
  const coordinator = await startRole(t, "coordinator", "--nats", nats.url, ...world);
  await startRole(t, "worker", "--nats", nats.url);
  await until("checkpoints", async () => (await coordinator.metric("checkpoint_tick")) >= 30);
  assert.equal(await coordinator.stop(), 0);
  const [, tick, hash] = await coordinator.said(/saved tick (\d+), hash (\w+)/);
  await nats.leader();
  for (const node of nats.nodes) await node.stop("SIGKILL");
  for (const node of nats.nodes) node.again();
  const kept = await figures("convert", "--to", "sqlite", "--nats", nats.url, "--data", scratchFolder());
  assert.deepEqual([kept.tick, kept.hash], [Number(tick), hash]);
  assert.doesNotMatch((await myriad("journal", "--nats", nats.url)).stdout, /"tick":[1-9],/);
});
