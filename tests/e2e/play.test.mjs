import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { figures, logIn, program, scratchFolder, serve, until } from "./serving.mjs";

function startPlaying(t, url, ...args) {
  t.playerHome ??= scratchFolder();
  const env = { ...process.env, XDG_DATA_HOME: t.playerHome };
  const child = spawn(program, ["play", "--url", url, ...args], { env });
  t.after(() => child.kill("SIGKILL"));
  const game = {
    text: "",
    type: (...lines) => child.stdin.write(`${lines.join("\n")}\n`),
    send: (bytes) => child.stdin.write(bytes),
    hear: (pattern) => until(pattern, () => game.text.match(pattern)),
    async end(expected = 0) {
      child.stdin.end();
      assert.equal((await ended)[0], expected, game.text);
      assert.doesNotMatch(game.text, /[^\P{Cc}\n]|\u202e/u);
      return game.text;
    },
  };
  const ended = once(child, "close");
  child.stdin.on("error", () => {});
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (piece) => (game.text += piece));
  }
  return game;
}

// Each step is a line to type, and then what must be said after it and what came before.
async function playScript(t, server, args, steps) {
  const game = startPlaying(t, server.url, ...args);
  game.type(...steps.map(([line]) => line));
  const transcript = await game.end();
  let rest = transcript;
  for (const [line, ...patterns] of steps) {
    for (const pattern of patterns) {
      const found = rest.match(pattern) ?? assert.fail(`after "${line}", expected ${pattern} in:\n${transcript}`);
      rest = rest.slice(found.index + found[0].length);
    }
  }
  return transcript;
}

test("a script signs up, looks about, gathers, trains, and comes back by its token", async (t) => {
  const server = await serve(t);
  const token = ["--token-file", join(scratchFolder(), "token")];
  await playScript(
    t,
    server,
    ["--name", "ada", "--create", ...token],
    [
      ["correct horse", /Welcome, ada\./],
      ["1", /Nothing has the number 1/],
      ["look", /Yours: 6 workers, .*1 hall.* Nearest: hall 1, here\./],
      ["what is here?", /At [\d.]+,[\d.]+: \w+\.\nYour hall 1, here\./],
      ["go north 100", /: out of sight\./],
      ["go 1"],
      ["status", /Treasury: food \d+/],
      ["help train", /Type train building THING kind NAME\./],
      ["train 1", /Kind is missing/],
      ["train 1 dragon", /Refused: /],
      ["move workers to 4,x", /To: 4,x is no place/],
      ["x".repeat(9000), /longer than the limit of 4096 bytes/],
      ["next worker", /Your worker (\d+), \d+ tiles? [a-z-]+\. 1 of 6\./],
      ["gather it mine", /Accepted\./],
      ["train hall worker", /Accepted\./],
      ["wait for finished", /Finished: worker/],
      ["wait 1"],
      ["what is happening", /Gather: 1 worker\./],
    ],
  );
  assert.equal(statSync(token[1]).mode & 0o777, 0o600);
  await playScript(t, server, token, [["look", /Welcome, ada\./, /Yours: 7 workers/]]);

  const intruder = startPlaying(t, server.url, "--name", "ada");
  intruder.type("wrong horse");
  assert.match(await intruder.end(2), /cannot log in/);
});

function playBytes(t, server, args, bytes = "", expected = 0) {
  const game = startPlaying(t, server.url, ...args);
  game.send(bytes);
  return game.end(expected);
}

test("a player is remembered, and another takes their place only when asked for", async (t) => {
  const data = scratchFolder();
  const flags = ["--delivery", "lockstep", "--data", data];
  let server = await serve(t, ...flags);
  const play = (args, ...rest) => playBytes(t, server, args, ...rest);
  assert.match(await play([]), /Welcome, Guest 1\./);
  assert.match(await play(["--new-guest"], "register ada\ncorrect horse\n"), /Welcome, Guest 2\./);
  await server.stop();
  server = await serve(t, ...flags, "--port", server.port);
  assert.match(await play([], "password\ncorrect horse\nbattery staple\n"), /Welcome, ada\..*password is changed/s);

  const elsewhere = await logIn(server, { name: "ada", password: "battery staple" });
  await elsewhere.ask({ type: "change_password", password: "battery staple", new_password: "a third one" });
  assert.match(await play([], "", 2), /saved login of ada has ended.*--name "ada"/);
  assert.match(await play(["--player", "bob"], "", 2), /not among those saved.*ada, Guest 1/);
  assert.match(await play(["--player", "guest 1"]), /Welcome, Guest 1\./);
  assert.match(await play(["--name", "ada"], "a third one\nlogout\n"), /Welcome, ada\./);

  await server.stop();
  server = await serve(t, "--delivery", "lockstep", "--ephemeral", "--port", server.port);
  assert.match(await play([]), /does not know Guest 1, whom you played before\.\nWelcome, Guest 1\./);
  await server.stop();
  server = await serve(t, ...flags, "--port", server.port);
  assert.match(await play([]), /Welcome, Guest 1\./);
  assert.equal((await figures("admin", "players", "--data", data)).players.length, 2);

  const folder = join(t.playerHome, "myriad", "saved-logins");
  const file = join(folder, readdirSync(folder)[0]);
  assert.deepEqual([statSync(folder).mode & 0o777, statSync(file).mode & 0o777], [0o700, 0o600]);
  writeFileSync(file, readFileSync(new URL("../compatibility/samples/logins-1.txt", import.meta.url)));
  assert.match(await play([], "", 2), /does not know Guest 7.*saved login of Zoë O'Neil has ended/s);
  writeFileSync(file, "myriad logins 2\n");
  assert.match(await play([], "", 2), /:1: found "myriad logins 2"/);
});

test("a script or a token file works however it was saved", async (t) => {
  const server = await serve(t, "--delivery", "lockstep");
  const { token } = (await logIn(server, { name: "Zoë", password: "crème brûlée", create: true })).welcome;
  const savings = [
    (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
    (text) => text.replaceAll("\n", "\r").trimEnd().normalize("NFD"),
    (text) => Buffer.from(text, "latin1"),
    (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  ];
  const file = join(scratchFolder(), "token");
  for (const saved of savings) {
    const transcript = await playBytes(t, server, ["--name", "ZOË"], saved("crème brûlée\nquiet\ntell\u00a0zoé hi\n"));
    assert.match(transcript.normalize(), /Reports are off.*anyone called zoé;/s);
    writeFileSync(file, saved(`${token}\n`));
    assert.match(await playBytes(t, server, ["--token-file", file]), /Welcome, Zoë\./);
  }
  assert.match(await playBytes(t, server, [], Buffer.from("quiet\n", "utf16le"), 2), /NUL bytes; save it as UTF-8/);
  assert.match(await playBytes(t, server, ["--name", "Zoë"], "crème brûlée \n", 2), /spaces around the password/);
  assert.match(await playBytes(t, server, ["--name", "Zoë"], "", 2), /no password was given/);

  const accounts = await server.metric("myriad_accounts");
  assert.match(await playBytes(t, server, ["--token-file", `${file}-folder/token`], "", 2), /cannot write/);
  assert.equal(await server.metric("myriad_accounts"), accounts);

  await logIn(server, { name: "old", password: "\ufeffcorrect horse", create: true });
  assert.match(await playBytes(t, server, ["--name", "old"], "\ufeffcorrect horse\n"), /Welcome, old\./);
  assert.match(await playBytes(t, server, ["--name", "new", "--create"], "\ufeffshort\n", 2), /at least 8/);
});

test("a player flies to a station, docks, trades and sends a miner to work", async (t) => {
  const server = await serve(t, "--game", "drift");
  const game = startPlaying(t, server.url);
  const askUntil = (line, pattern) =>
    until(`${pattern} after "${line}"`, async () => {
      const start = game.text.length;
      game.type(line);
      await sleep(250);
      return game.text.slice(start).match(pattern);
    });
  const order = (line, pattern = /Accepted\./) => {
    const start = game.text.length;
    game.type(line);
    return until(`${pattern} after "${line}"`, () => pattern.test(game.text.slice(start)));
  };
  await askUntil("look", /Neutral: \d+ rocks, 1 station\..*\nPlaces: Haven, 1\.\d kilometres, dead ahead; Earth/);
  const [, miner] = await askUntil("status", /Company: credits 500.*? (\d+), hull miner, site Haven/s);
  await order(`order ${miner} mine site haven`);
  await order("trade iron 1", /Refused: dock at a station first\./);
  await order("trade cheese 1", /expected one of iron, ice/);
  await order("order me dock");
  await askUntil("about station", /closing at \d+ metres a second/);
  await askUntil("me", /docked 1/);
  await order("trade iron 3");
  await askUntil("status", /Company: credits 4\d\d.*hull miner, duty mine/s);
  await game.end();
});

test("a script makes a room and plays a match to its score", async (t) => {
  const server = await serve(t, "--delivery", "lockstep");
  await playScript(
    t,
    server,
    [],
    [
      ["create_room seats 0,no 0,yes", /in the lobby/, /gathering: seat 1 you; seat 2 a computer\./],
      ["start_match", /playing/],
      ["wait 1"],
      ["status", /Treasury: /],
      ["resign", /Accepted\./],
      ["wait for score", /The match is over\.\nScore: Guest \d+ lost/],
    ],
  );
});

test("a thousand-unit battle is told in a few lines", async (t) => {
  const server = await serve(t, "--scenario", "battle");
  const steps = [["wait for strangers lost", /Sighted: \d+ /, /Strangers lost \d+ /]];
  const transcript = await playScript(t, server, [], steps);
  assert.ok(transcript.split("\n").length < 30, transcript);
});

test("chat goes both ways, and nobody's text can steer the terminal", async (t) => {
  const server = await serve(t);
  const game = startPlaying(t, server.url);
  await game.hear(/Welcome/);
  const bob = await logIn(server, { name: "bob", password: "correct horse", create: true });
  await bob.ask({ type: "say", text: "hello \u202eevil" });
  await bob.ask({ type: "say", text: "plain" });
  await game.hear(/^Chat, bob: plain$/m);
  game.type("tell bob to the Ford!");
  await until("the answer", () => bob.inbox.some(({ text, to }) => text === "to the Ford!" && to === "player"));
  // The server would refuse this from a player, and so the client's own guard needs another way in.
  game.type("tell \x1b[2J\u009b\u202e hi");
  await game.hear(/anyone called \?\[2J\?+;/);
  await server.stop();
  await game.hear(/The connection was lost/);
  await serve(t, "--port", server.port);
  assert.match(await game.end(1), /The connection has ended: /);

  const hostile = createServer((_, response) => response.writeHead(403).end("\x1b]0;owned\x07 \u202e"));
  await once(hostile.listen(0, "127.0.0.1"), "listening");
  t.after(() => hostile.close());
  assert.match(await startPlaying(t, `ws://127.0.0.1:${hostile.address().port}/ws`).end(2), /\?\]0;owned\?/);
});
