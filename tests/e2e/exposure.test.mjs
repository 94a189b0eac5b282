// A server that strangers can reach: forwarders, proxies, certificates, metrics and file descriptors.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { connect as dial } from "node:net";
import { dirname, join } from "node:path";
import test from "node:test";
import { connect as dialSecurely } from "node:tls";
import { launch } from "./clustering.mjs";
import { connect, figures, logIn, myriad, program, scratchFolder, serve, until } from "./serving.mjs";

/** @type {(name: string, text: string | Buffer) => string} */
function fileWith(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

/**
 * A TCP forwarder in a process of its own, under that name. It sends `start` ahead of each client's bytes.
 * @type {(t: import("node:test").TestContext, port: number, name: string, start?: string) => Promise<number>}
 */
async function forwarder(t, port, name, start = "") {
  const source = `process.title = ${JSON.stringify(name)};
    const net = require("node:net");
    const relay = net.createServer((near) => {
      const far = net.connect(${port}, "127.0.0.1");
      far.write(${JSON.stringify(start)});
      near.on("error", () => far.destroy()).pipe(far).on("error", () => near.destroy()).pipe(near);
    });
    relay.listen(0, "127.0.0.1", () => console.log("port " + relay.address().port + "."));`;
  return Number((await launch(t, process.execPath, ["-e", source]).said(/port (\d+)\./))[1]);
}

/** @type {(port: number, path: string, headers?: object) => Promise<number>} */
async function statusOf(port, path, headers = {}) {
  const [response] = await once(get({ host: "127.0.0.1", port, path, headers, agent: false }), "response");
  return response.resume().statusCode;
}

/** @type {(folder: string, name: string) => void} */
function makeCertificate(folder, name) {
  const words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -out chain.pem -keyout key.pem -subj";
  execFileSync("openssl", [...words.split(" "), `/CN=${name}`], { cwd: folder, stdio: "ignore" });
}

/** @type {(port: number) => Promise<string>} */
async function certifiedName(port) {
  const socket = dialSecurely({ host: "127.0.0.1", port, rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const name = socket.getPeerCertificate().subject.CN;
  socket.destroy();
  return name;
}

test("a forwarder's clients have limits and no metrics, while programs on the machine are exempt", async (t) => {
  for (const name of ["relay", "socat"]) {
    const server = await serve(t, "--config", fileWith("myriad.toml", "[limits]\nnew_accounts_per_hour = 1\n"));
    const port = await forwarder(t, server.port, name);
    // Through a forwarder that is known by name, it does not help to claim the server's own address.
    const headers = name === "socat" ? { Host: `127.0.0.1:${server.port}` } : {};
    const outside = { url: `ws://127.0.0.1:${port}/ws` };
    await logIn(outside, {}, { headers });
    await assert.rejects(logIn(outside, {}, { headers }), /too many new players/);
    assert.equal(await statusOf(port, "/metrics", headers), 403);
    assert.equal(await statusOf(port, "/desyncs/a.desync", headers), 403);
    assert.equal(await statusOf(port, "/healthz", headers), 200);
    await until("the warning", () => server.log.includes("a proxy's clients all count as one address"));

    for (let nth = 0; nth < 3; ++nth) await logIn(server);
    assert.equal((await figures("bots", "--url", server.url, "--count", 3, "--seconds", 2)).mismatches, 0);
    assert.equal(await server.metric("myriad_logins_total"), 7);
  }
});

test("a server cannot see into root's forwarder, and takes it for one", { skip: process.getuid() !== 0 }, async (t) => {
  const copy = join(scratchFolder(), "myriad");
  chmodSync(dirname(copy), 0o755);
  copyFileSync(program, copy);
  const asNobody = ["--reuid=65534", "--regid=65534", "--clear-groups"];
  const server = launch(t, "setpriv", [...asNobody, copy, "serve", "--ephemeral", "--port", 0, "--json"]);
  const { port } = JSON.parse((await server.said(/\{"url.*\}/))[0]);
  const outer = await forwarder(t, port, "socat");
  assert.equal(await statusOf(outer, "/metrics", { Host: `127.0.0.1:${port}` }), 403);
});

test("a token, as an editor saves it, opens the metrics", async (t) => {
  const token = "a-token-of-some-length";
  const file = fileWith("token", Buffer.from(`\ufeff${token} \r\n\r\n`, "utf16le"));
  const server = await serve(t, "--metrics-token-file", file);
  assert.equal(await statusOf(server.port, "/metrics"), 403);
  assert.equal(await statusOf(server.port, "/metrics", { Host: "a.test", Authorization: `Bearer ${token}` }), 200);
  const refused = await myriad("serve", "--port", 0, "--metrics-token-file", fileWith("empty", "\n"));
  assert.deepEqual([refused.code, /empty: a metrics token is one line/.test(refused.stderr)], [2, true]);
});

test("SIGHUP reloads the certificate and keeps the players, who came by the PROXY protocol", async (t) => {
  const folder = scratchFolder();
  makeCertificate(folder, "first");
  const tls = ["--certificate", join(folder, "chain.pem"), "--key", join(folder, "key.pem")];
  const server = await serve(t, ...tls, "--trust-proxy", "127.0.0.0/8");
  const port = await forwarder(t, server.port, "relay", "PROXY TCP4 192.0.2.7 192.0.2.250 50000 443\r\n");
  const player = await logIn({ url: `wss://127.0.0.1:${port}/ws` }, {}, { rejectUnauthorized: false });
  await until("the log", () => /player joined .*address="192\.0\.2\.7"/.test(server.log));

  writeFileSync(join(folder, "key.pem"), "half of a key");
  process.kill(server.pid, "SIGHUP");
  await until("the refusal", () => /keeping the old certificate.*key\.pem/.test(server.log));
  assert.equal(await certifiedName(server.port), "first");
  makeCertificate(folder, "second");
  process.kill(server.pid, "SIGHUP");
  await until("the reload", () => server.log.includes("reloaded the certificate"));
  assert.equal(await certifiedName(server.port), "second");
  assert.equal((await player.ask({ type: "look" })).type, "seen");
});

test("SIGHUP ends no role of a cluster, and its gateways reload their certificate", async (t) => {
  const folder = scratchFolder();
  makeCertificate(folder, "first");
  const tls = ["--certificate", join(folder, "chain.pem"), "--key", join(folder, "key.pem")];
  const cluster = launch(t, program, ["cluster", "--workers", 1, "--port", 0, "--units", 30, "--json", ...tls]);
  const { port } = JSON.parse((await cluster.said(/\{"url.*\}/))[0]);
  makeCertificate(folder, "second");
  for (const [, pid] of cluster.log.matchAll(/started a (?:worker|coordinator), process (\d+)/g))
    process.kill(Number(pid), "SIGHUP");
  cluster.signal("SIGHUP");
  await cluster.said(/reloaded the certificate/);
  assert.equal(await certifiedName(port), "second");
  assert.equal(await cluster.stop(), 0);
  assert.doesNotMatch(cluster.log, /has ended with code/);
});

test("with few file descriptors, extra clients are refused plainly and the operator's tools still work", async (t) => {
  const data = scratchFolder();
  const server = await serve(t, "--data", data, "--checkpoint-ticks", 2);
  execFileSync("prlimit", [`--pid=${server.pid}`, "--nofile=256:256"]);
  const player = await logIn(server);
  const outcomes = await Promise.allSettled(Array.from({ length: 180 }, () => connect(server)));
  const refused = outcomes.filter(({ status }) => status === "rejected");
  assert.equal(outcomes.length - refused.length, 143);
  assert.ok(refused.every(({ reason }) => /503/.test(reason.message)));
  await until("the log", () => /refusing connections.*256 open files leaves room for 144/.test(server.log));

  const silent = Array.from({ length: 200 }, () => dial(server.port, "127.0.0.1").on("error", () => {}));
  t.after(() => silent.map((socket) => socket.destroy()));
  await Promise.all(silent.map((socket) => once(socket, "connect")));
  assert.notEqual((await server.get("/healthz")).body, "");
  assert.equal((await figures("admin", "players", "--data", data)).players.length, 1);
  assert.ok(existsSync((await figures("backup", "--data", data)).backup));
  assert.equal((await player.ask({ type: "look" })).type, "seen");
  await until("the log", () => server.log.includes("closing HTTP sockets to make room"));
  assert.doesNotMatch(server.log, /cannot accept|error:/);

  player.socket.close();
  await until("a free place", () => connect(server).catch(() => false));
});

test("players are told when a full disk pauses the world, and when it goes on", async (t) => {
  const server = await serve(t, "--data", scratchFolder());
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  const present = await logIn(server);
  limitFiles(1);
  await present.hear("announcement");
  const players = [present, await logIn(server, { token: present.welcome.token })];
  for (const player of players) {
    assert.match((await player.hear("announcement")).text, /paused/);
    assert.ok(player.inbox.some(({ type, percent }) => type === "dilation" && percent === 0));
    player.inbox.length = 0;
  }
  limitFiles("unlimited");
  for (const player of players) {
    assert.match((await player.hear("announcement")).text, /running again/);
    assert.ok((await player.hear("dilation")).percent > 0);
  }
});

test("the metrics count the regions that are stepped, on land and in space", async (t) => {
  for (const world of ["--scenario=battle", "--game=drift"]) {
    const server = await serve(t, world);
    await logIn(server);
    await until("a stepped region", async () => (await server.metric("myriad_regions_stepped")) > 0);
    await server.stop();
  }
});

test("a configuration's paths may start with ~", async (t) => {
  const [home, usual] = [scratchFolder(), process.env.HOME];
  process.env.HOME = home;
  t.after(() => (process.env.HOME = usual));
  makeCertificate(home, "home");
  const text = `[network]\ncertificate = "~/chain.pem"\nkey = "~/key.pem"
    [storage]\ndata = "~/world"\ndaily_backups_kept = 3\nweekly_backups_kept = 0\n`;
  const server = await serve(t, "--config", fileWith("myriad.toml", text));
  assert.equal(await certifiedName(server.port), "home");
  assert.ok(existsSync(join(home, "world", "world.db")));
  const refused = await myriad("serve", "--config", fileWith("a.toml", '[storage]\nbackups = "~nobody-at-all/b"\n'));
  assert.deepEqual([refused.code, /a\.toml: storage\.backups: there is no user/.test(refused.stderr)], [2, true]);
});
