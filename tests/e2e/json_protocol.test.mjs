import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { connect, figures, logIn, myriad, scratchFolder, serve, southEastFirst, until } from "./serving.mjs";

test("the exchange in docs/authors/protocol.md moves a worker", async (t) => {
  const ada = await connect(await serve(t));
  const welcome = await ada.ask({ type: "login", name: "ada", password: "correct horse", create: true });
  assert.deepEqual([welcome.type, welcome.reply_to], ["welcome", 1]);
  assert.match(welcome.player, /^\d+$/);

  const seen = await ada.ask({ type: "look" });
  assert.deepEqual([seen.type, seen.reply_to], ["seen", 2]);
  assert.ok(seen.tick >= welcome.tick);
  const worker = southEastFirst(seen.entities).find(({ kind, owner }) => kind === "worker" && owner === welcome.player);
  assert.match(worker.id, /^\d+$/);
  assert.ok(worker.at.every(Number.isInteger));

  const to = [worker.at[0] + 4000, worker.at[1]];
  const accepted = await ada.ask({ type: "move", units: [worker.id], to });
  assert.deepEqual(accepted, { type: "accepted", reply_to: 3, tick: accepted.tick });
  assert.ok(accepted.tick > seen.tick);
  assert.deepEqual(await ada.ask({ type: "move", units: ["12"], to: [0, 0] }), {
    type: "refused",
    reply_to: 4,
    reason: "unit 12 is not yours",
  });
  await until("the worker to arrive", async () => {
    const { at } = (await ada.ask({ type: "look" })).entities?.find(({ id }) => id === worker.id) ?? worker;
    return Math.hypot(at[0] - to[0], at[1] - to[1]) < 1000;
  });
});

test("a bad frame or command harms only its sender", async (t) => {
  const server = await serve(t);
  const [ada, eve] = [await logIn(server), await logIn(server)];
  const { entities } = await ada.ask({ type: "look" });
  const units = entities.filter(({ owner }) => owner === ada.welcome.player).map(({ id }) => id);
  assert.match((await eve.ask({ type: "stop", units })).reason, /is not yours/);
  assert.ok((await eve.ask({ type: "look" })).entities.every(({ id }) => !units.includes(id)));
  assert.match((await eve.ask({ type: "stop", units: Array(5000).fill("1") })).reason, /limit of 4096/);
  eve.inbox.length = 0;
  eve.socket.send('{"type":"look"');
  assert.match((await eve.hear("refused")).reason, /not valid JSON/);

  for (const [subprotocol, frames, reason] of [
    ["myriad.json", [Buffer.from([1, 2, 3])], /only text frames/],
    ["myriad.bits", [Buffer.from([255, 255, 255, 255, 255])], /bad frame/],
    ["myriad.json", Array(3000).fill("{}"), /too many refused/],
    ["myriad.json", ["x".repeat(300_000)], /^1009/],
  ]) {
    const sender = await connect(server, {}, subprotocol);
    for (const frame of frames) sender.socket.send(frame);
    const closed = await until("the close", () => sender.closed);
    assert.match(`${closed.code} ${closed.reason}`, reason);
  }
  await assert.rejects(connect(server, {}, "chat"), /400/);
  assert.equal((await ada.ask({ type: "stop", units })).type, "accepted");
  assert.equal((await server.get("/healthz")).status, 200);
  assert.equal(await server.stop(), 0);
});

test("a bad flag, map or configuration is refused by name", async (t) => {
  const folder = scratchFolder();
  const file = (name, text) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const { port } = await serve(t);
  for (const [args, words] of [
    [["--port", "70000"], /--port.*65535/],
    [["--port", port], /in use/],
    [["--scenario", "picnic"], /--scenario.*picnic/],
    [["--sign-up", "maybe"], /--sign-up/],
    [["--map", file("cut.map", "type octile\nheight 4\nwidth 4\nmap\n....\n")], /cut\.map/],
    [["--config", join(folder, "absent.toml")], /absent\.toml/],
    [["--config", file("typo.toml", "[limits]\n\nlooks = 3\n")], /typo\.toml:3: limits\.looks: no such field/],
    [["--config", file("zero.toml", "[limits]\nconnections = 0\n")], /zero\.toml:2: .*from 1 to/],
    [["--port", 0, "--trust-proxy", "nginx"], /"nginx" is not an IP address/],
    [["--port", 0, "--key", file("key.pem", "")], /needs both/],
  ]) {
    const { code, stderr } = await myriad("serve", ...args);
    assert.equal(code, 2, args.join(" "));
    assert.match(stderr, words);
  }
});

test("ten bots fight a battle with no mismatch", async (t) => {
  const server = await serve(t, "--scenario", "battle", "--fog", "open");
  const report = await figures("bots", "--url", server.url, "--count", 10, "--seconds", 10);
  assert.equal(report.mismatches, 0);
  assert.ok(report.checksums > 0 && report.orders > 0 && report.units_known_mean > 100, JSON.stringify(report));
  assert.equal(await server.metric("myriad_commands_accepted_total"), report.orders);
});
