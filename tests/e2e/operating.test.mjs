import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { connect, figures, logIn, myriad, scratchFolder, serve, until } from "./serving.mjs";

test("an operator invites, grants, announces and bans, and all of it survives a kill", async (t) => {
  // Longer than a socket's address can hold.
  const data = join(scratchFolder(), "world ".repeat(20));
  const admin = (...args) => figures("admin", ...args, "--data", data);
  let server = await serve(t, "--data", data, "--sign-up", "invite");
  assert.equal(statSync(join(data, "admin.sock")).mode & 0o777, 0o600);
  const { secrets } = await admin("invite", "--count", 2);
  const ada = await logIn(server, { name: "ada", password: "correct horse", create: true, invite: secrets[0] });
  const guest = await logIn(server, { invite: secrets[1] });

  const { entities } = await admin("grant", "ada", "archer", "--count", 3);
  await admin("remove", entities[0]);
  const granted = async (peer) =>
    (await peer.ask({ type: "look" })).entities
      .map(({ id }) => id)
      .filter((id) => entities.includes(id))
      .sort();
  assert.deepEqual(await granted(ada), entities.slice(1));
  await admin("announce", 'Back in "five"');
  assert.equal((await ada.hear("announcement")).text, 'Back in "five"');
  await admin("ban", guest.welcome.player, "--reason", "rude");
  assert.match((await guest.hear("dismissed")).reason, /banned: rude/);
  const refusal = await myriad("admin", "kick", "bob", "--data", data);
  assert.deepEqual([refusal.code, /no player "bob"/.test(refusal.stderr)], [2, true]);

  await server.stop("SIGKILL");
  assert.match((await myriad("admin", "players", "--data", data)).stderr, /no server is running/);
  server = await serve(t, "--data", data);
  assert.deepEqual(await granted(await logIn(server, { token: ada.welcome.token })), entities.slice(1));
  await assert.rejects(logIn(server, { token: guest.welcome.token }), /banned: rude/);
  assert.deepEqual(
    (await admin("players")).players.map(({ name, banned, addresses }) => [name, banned, addresses]),
    [
      ["ada", false, ["127.0.0.1"]],
      ["", true, []],
    ],
  );
  assert.equal((await admin("audit")).audit.length, 5);
});

test("behind a proxy, limits and logs go by the forwarded address", async (t) => {
  const config = join(scratchFolder(), "myriad.toml");
  writeFileSync(
    config,
    `[network]
     port = 1
     trusted_proxies = ["127.0.0.1"]
     allowed_origins = ["https://play.example"]
     [limits]
     connections_per_address = 2
     new_accounts_per_hour = 1
     [log]
     format = "json"`,
  );
  const server = await serve(t, "--config", config);
  assert.notEqual(server.port, 1);
  const from = (address) => ({ headers: { "X-Forwarded-For": address } });
  const first = await logIn(server, {}, from("192.0.2.1"));
  await assert.rejects(logIn(server, {}, from("192.0.2.1")), /too many new players/);
  await assert.rejects(connect(server, from("192.0.2.1")), /429/);
  await logIn(server, {}, from("192.0.2.2"));
  for (let i = 0; i < 3; ++i) await logIn(server);
  await connect(server, { origin: "https://play.example" });
  await assert.rejects(connect(server, { origin: "https://elsewhere.example" }), /403/);

  first.socket.close(1000, 'bye"}\n{"forged":\\true');
  await until("the log", () => server.log.includes("forged") || server.log.includes("player left"));
  await server.stop();
  const lines = server.log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.ok(lines.every(({ time, level, message, forged }) => Date.parse(time) && level && message && !forged));
  assert.equal(lines.find(({ message }) => message === "player joined").address, "192.0.2.1");
});

test("both protocols work over TLS", async (t) => {
  const folder = scratchFolder();
  const make =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -out chain.pem -keyout key.pem";
  execFileSync("openssl", [...make.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd: folder,
    stdio: "ignore",
  });
  writeFileSync(join(folder, "myriad.toml"), '[network]\ncertificate = "chain.pem"\nkey = "key.pem"\n');
  const server = await serve(t, "--config", join(folder, "myriad.toml"), "--scenario", "battle", "--units", 100);
  assert.match(server.url, /^wss:/);
  const chain = join(folder, "chain.pem");
  await logIn(server, {}, { ca: readFileSync(chain) });
  const report = await figures("bots", "--url", server.url, "--count", 2, "--seconds", 5, "--authority", chain);
  assert.ok(report.checksums > 0 && report.mismatches === 0);
  assert.match((await myriad("bots", "--url", server.url, "--count", 1)).stderr, /certificate verify failed/);
});

test("a socket that is never read is closed, with the reason in the log", async (t) => {
  const config = join(scratchFolder(), "myriad.toml");
  writeFileSync(config, "[limits]\nseconds_behind = 1\n");
  const server = await serve(t, "--config", config, "--scenario", "battle");
  const [deaf, other] = [await logIn(server), await logIn(server)];
  deaf.socket.pause();
  const looking = setInterval(() => deaf.socket.send('{"type":"look"}'), 100);
  t.after(() => {
    clearInterval(looking);
    deaf.socket.terminate();
  });
  await until("the close", () => server.log.includes("too slow: behind for more than 1 s"));
  assert.equal((await other.ask({ type: "look" })).type, "seen");
});
