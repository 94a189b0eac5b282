// A real `myriad serve` on a free port, and the ways to talk to it.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import WebSocket from "ws";

export const program = process.env.MYRIAD ?? fileURLToPath(new URL("../../build/release/myriad", import.meta.url));

const folders = [];
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "myriad-e2e-")));
  return folders.at(-1);
}

// No test's server may find, or leave, a world in the user's own folder.
process.env.XDG_DATA_HOME = scratchFolder();

export async function until(what, condition) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(20)) {
    const result = await condition();
    if (result) return result;
  }
  assert.fail(`gave up waiting for ${what}`);
}

export function myriad(...args) {
  return new Promise((resolve) => {
    const child = execFile(program, args.map(String), { timeout: 240_000 }, (error, stdout, stderr) => {
      children.delete(child);
      resolve({ code: error ? error.code : 0, stdout, stderr });
    });
    children.add(child);
  });
}

export async function figures(...args) {
  const { code, stdout, stderr } = await myriad(...args, "--json");
  assert.equal(code, 0, stdout + stderr);
  return JSON.parse(stdout);
}

export async function refusal(...args) {
  const { code, stderr } = await myriad(...args);
  assert.equal(code, 2, stderr);
  return stderr;
}

export const logged = (server, pattern) => until(String(pattern), () => server.log.match(pattern));

export async function serve(t, ...args) {
  const port = args.includes("--port") ? [] : ["--port", 0];
  const env = { ...process.env, XDG_DATA_HOME: t.dataHome ?? scratchFolder() };
  const child = spawn(program, ["serve", "--json", "--threads", 1, ...port, ...args].map(String), { env });
  children.add(child);
  const ended = once(child, "close");
  let printed = "";
  const server = {
    pid: child.pid,
    log: "",
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await ended)[0];
    },
    async get(path) {
      const [response] = await once(get(`http://127.0.0.1:${server.port}${path}`, { agent: false }), "response");
      let body = "";
      for await (const piece of response) body += piece;
      return { status: response.statusCode, body };
    },
    async metric(name) {
      return Number((await server.get("/metrics")).body.match(new RegExp(`^${name} (.*)$`, "m"))[1]);
    },
  };
  t.after(() => server.stop("SIGKILL"));
  child.stdout.on("data", (piece) => (printed += piece));
  child.stderr.on("data", (piece) => (server.log += piece));
  await until("the address", () => printed.includes("}") || child.exitCode !== null);
  assert.ok(printed, server.log);
  const { url, port: chosen, udp_port: udpPort } = JSON.parse(printed);
  return Object.assign(server, { port: chosen, udpPort, url: `${url.replace("http", "ws")}ws` });
}

export async function connect(server, options = {}, subprotocol = "myriad.json") {
  const socket = new WebSocket(server.url, subprotocol, options);
  let lastId = 0;
  const peer = {
    socket,
    inbox: [],
    closed: undefined,
    hear: (type) => until(type, () => peer.inbox.find((message) => message.type === type)),
    async ask(message) {
      const id = ++lastId;
      socket.send(JSON.stringify({ ...message, id }));
      const answer = () => peer.inbox.find((reply) => reply.reply_to === id);
      await until(`the answer to ${message.type}`, () => answer() ?? peer.closed);
      return answer() ?? assert.fail(`closed: ${peer.closed.reason}`);
    },
  };
  socket.on("message", (data, binary) => binary || peer.inbox.push(JSON.parse(data)));
  socket.on("close", (code, reason) => (peer.closed = { code, reason: String(reason) }));
  socket.on("error", () => {});
  await once(socket, "open");
  return peer;
}

export async function logIn(server, login = {}, options = {}) {
  const peer = await connect(server, options);
  peer.welcome = await peer.ask({ type: "login", ...login });
  assert.equal(peer.welcome.type, "welcome", peer.welcome.reason);
  return peer;
}

/** Ids are keyed, so their order differs from run to run. A new realm's ground is open to the south and east. */
export const southEastFirst = (entities) => [...entities].sort((a, b) => b.at[1] - a.at[1] || b.at[0] - a.at[0]);

export async function ownUnits(peer) {
  const { entities } = await peer.ask({ type: "look" });
  return entities.filter(({ owner }) => owner === peer.welcome.player);
}
