// Real nats-servers and real roles, each on a free port.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { program, scratchFolder, until } from "./serving.mjs";

const natsServer = existsSync("/usr/sbin/nats-server") ? "/usr/sbin/nats-server" : "nats-server";
export const natsIsOld = /v2\.9\./.test(execFileSync(natsServer, ["-v"], { encoding: "utf8" }));

// Below the range that the system hands out, so that nobody takes one while its owner is being restarted.
export async function freePort() {
  for (;;) {
    const port = 12_000 + Math.floor(Math.random() * 18_000);
    const probe = createServer().listen(port, "127.0.0.1");
    const free = await once(probe, "listening").then(Boolean, () => false);
    await once(probe.close(), "close");
    if (free) return port;
  }
}

export function launch(t, command, args) {
  const child = spawn(command, args.map(String), {
    env: { ...process.env, XDG_DATA_HOME: t.dataHome ?? scratchFolder() },
  });
  const ended = once(child, "close");
  const running = {
    pid: child.pid,
    log: "",
    printed: "",
    signal: (signal) => child.kill(signal),
    hasEnded: () => child.exitCode !== null || child.signalCode !== null,
    ended: async () => (await ended)[0],
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return running.ended();
    },
    again: () => launch(t, command, args),
    async said(pattern) {
      await until(
        `${pattern} from ${args[0]}`,
        () => pattern.test(running.log + running.printed) || running.hasEnded(),
      );
      return (running.log + running.printed).match(pattern) ?? assert.fail(running.log);
    },
  };
  child.stdout.on("data", (piece) => (running.printed += piece));
  child.stderr.on("data", (piece) => (running.log += piece));
  t.after(() => running.stop("SIGKILL"));
  return running;
}

export async function startNats(t, count = 1, settings = "", storageOf = () => "") {
  const ports = [];
  while (ports.length < 3 * count) ports.push(await freePort());
  const routes = ports.slice(count, 2 * count).map((port) => `nats://127.0.0.1:${port}`);
  const stores = routes.map(() => scratchFolder());
  const nodes = routes.map((route, index) => {
    const folder = stores[index];
    const file = join(folder, "nats.conf");
    const cluster = `cluster { name: test, listen: "${route.slice(7)}", routes: ${JSON.stringify(routes)} }`;
    const own = `server_name: n${index}\nlisten: 127.0.0.1:${ports[index]}\nhttp: 127.0.0.1:${ports[2 * count + index]}`;
    const storage = `jetstream {\nstore_dir: "${folder}"\n${storageOf(index)}\n}`;
    writeFileSync(file, `${own}\n${storage}\n${count > 1 ? cluster : ""}\n${settings}\n`);
    // With more threads, 2.10.27 sometimes starts its Raft sender before its system account, and that server stays mute.
    return launch(t, "env", ["GOMAXPROCS=1", natsServer, "-c", file]);
  });
  for (const node of nodes) await node.said(/Server is ready/);
  return {
    nodes,
    stores,
    port: ports[0],
    url: ports
      .slice(0, count)
      .map((port) => `nats://127.0.0.1:${port}`)
      .join(),
    // The index of the node that leads the journal, once every replica is current.
    leader: () =>
      until("the journal's replicas", async () => {
        for (const [index, port] of ports.slice(2 * count).entries()) {
          const report = await fetch(`http://127.0.0.1:${port}/jsz?streams=true`).then(
            (got) => got.json(),
            () => ({}),
          );
          const streams = report.account_details?.[0]?.stream_detail ?? [];
          const { leader, replicas } = streams.find(({ name }) => name.endsWith("-world"))?.cluster ?? {};
          if (leader === `n${index}` && replicas.length === count - 1 && replicas.every(({ current }) => current))
            return { index };
        }
      }),
  };
}

export async function startRole(t, role, ...args) {
  const port = await freePort();
  const own = role === "gateway" ? ["--port", port, "--no-udp"] : ["--metrics-port", port];
  const dress = (running) => ({
    __proto__: running,
    port,
    url: `ws://127.0.0.1:${port}/ws`,
    again: () => dress(running.again()),
    // Zero if it does not answer.
    async metric(name) {
      const text = await fetch(`http://127.0.0.1:${port}/metrics`, { signal: AbortSignal.timeout(1000) })
        .then((got) => got.text())
        .catch(() => "");
      return Number(text.match(new RegExp(`^myriad_cluster_${name} (.*)$`, "m"))?.[1] ?? 0);
    },
  });
  return dress(launch(t, program, [role, "--threads", 1, "--accept-unsynced-nats", ...own, ...args]));
}
