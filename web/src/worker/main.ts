// The worker that owns the WebSocket. Browsers throttle a hidden page's timers and frames, but not its messages.
import { JobClient, type ServerLink } from "../jobs/job_client";
import { startJobRunner } from "../jobs/job_runner";
import type { Credentials, Destination, Message, PageEvent, WorkerEvent } from "../net/messages";
import { Playback } from "./playback";
import { openInItsRules } from "./replay_client";
import { RetryableRefusal, Session } from "./session";
import { WasmClient } from "./wasm_client";

const firstRetryMs = 250;
const longestRetryMs = 8000;
// A quiet server is pinged, so this much silence means that the link is dead even if the socket has not noticed.
const longestSilenceMs = 20_000;

/** The page's first message sets it. */
let compiled: Promise<WebAssembly.Module>;
let client: WasmClient | undefined;
let clientNumber = 0;
let session: Session | undefined;
let credentials: Credentials = {};
let destination: Destination = {};
let streamed = false;
let playback: Playback | undefined;
let failures = 0;
/** Ends the connection, or the wait for the next one. */
let hangUp = () => {};
let rules: WebAssembly.Module;
let link: ServerLink | undefined;

const jobs = new JobClient({
  startRunner: () => startJobRunner(rules),
  report: (helping) => toPage({ kind: "helping", helping }),
  now: () => performance.now(),
});

async function compile(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (response.headers.get("Content-Type") !== "application/wasm") throw new Error(`there is no WebAssembly at ${url}`);
  return WebAssembly.compileStreaming(response);
}

function toPage(event: WorkerEvent): void {
  if (jobs.hear(event)) return;
  if (event.kind === "joined") {
    jobs.use(link);
    credentials = { token: event.welcome.token };
    if (event.welcome.place !== "room") destination = { lobby: event.welcome.place === "lobby" };
    if (event.welcome.place !== "world") failures = Math.min(failures, 2);
  }
  if (event.kind === "told" && event.message.type === "room") destination = { room: String(event.message.code) };
  if (event.kind === "told" && event.message.type === "left") destination = { lobby: true };
  if (event.kind === "shut_out") {
    hangUp();
    client = undefined;
  }
  // Not on the welcome: a fault on the first tick would then retry at full speed for ever.
  if (event.kind === "update" && event.update.status.checksums > 0) failures = 0;
  postMessage(event, { transfer: event.kind === "update" ? [event.update.entities] : [] });
}

function connect(url: string, module: WebAssembly.Module): void {
  const socket = new WebSocket(url, "myriad.bits");
  socket.binaryType = "arraybuffer";
  let heardAt = performance.now();
  const watchdog = setInterval(() => {
    const silenceMs = performance.now() - heardAt;
    if (silenceMs > longestSilenceMs) drop("the server has stopped answering");
    else if (silenceMs > longestSilenceMs / 4) session?.ping();
  }, longestSilenceMs / 4);

  hangUp = () => {
    clearInterval(watchdog);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    session = undefined;
    jobs.use();
  };

  function drop(reason: string): void {
    hangUp();
    client?.disconnect();
    // The jitter spreads out the crowd that a restarted server would otherwise meet all at once.
    const retryMs = Math.min(firstRetryMs * 2 ** failures++, longestRetryMs) * (0.5 + Math.random() / 2);
    toPage({ kind: "lost", reason, retryMs });
    const retry = setTimeout(connect, retryMs, url, module);
    hangUp = () => clearTimeout(retry);
  }

  socket.onopen = () => {
    const toServer = (frame: Uint8Array<ArrayBuffer>) => socket.send(frame);
    if (!client) {
      client = new WasmClient(module);
      const [high, low] = crypto.getRandomValues(new Uint32Array(2));
      clientNumber = (high >>> 12) * 2 ** 32 + low + 1;
    }
    client.disconnect();
    const io = { toServer, toPage, now: () => performance.now() };
    rules = module;
    link = { ask: command, nextJob: () => client?.nextJob(), send: toServer };
    session = new Session(client, io, credentials, destination, clientNumber, streamed);
  };
  socket.onmessage = ({ data }) => {
    heardAt = performance.now();
    try {
      session?.receive(new Uint8Array(data));
      jobs.afterFrame(performance.now() - heardAt);
    } catch (error) {
      // A client that has failed may be in any state. One that was only turned away keeps its commands.
      if (!(error instanceof RetryableRefusal)) client = undefined;
      drop((error as Error).message);
    }
  };
  socket.onclose = ({ reason }) => drop(reason || "the server cannot be reached");
}

function keepForLater(command: Message): void {
  try {
    client?.request(command);
  } catch {
    // No world has opened yet, so there is nothing to command.
  }
}

function command(message: Message, question?: number): void {
  if (session) session.command(message, question);
  else if (question === undefined) keepForLater(message);
  else toPage({ kind: "answer", question, message: { type: "refused", reason: "not connected" } });
}

function closeReplay(): void {
  playback?.steer({ close: true });
  playback = undefined;
}

async function openReplay(bytes: ArrayBuffer, page: string, question: number): Promise<void> {
  closeReplay();
  try {
    const opened = await openInItsRules(await compiled, new Uint8Array(bytes), page);
    closeReplay();
    toPage({ kind: "answer", question, message: { type: "replay", ...opened.info } });
    playback = new Playback(opened.client, toPage);
  } catch (error) {
    toPage({ kind: "answer", question, message: { type: "refused", reason: (error as Error).message } });
  }
}

self.onmessage = async ({ data }: MessageEvent<PageEvent>) => {
  switch (data.kind) {
    case "load":
      compiled = compile(data.url);
      return;
    case "ready":
      playback?.updates.pageReady();
      return session?.updates.pageReady();
    case "help":
      return jobs.setCap(data.percent);
    case "command":
      return command(data.command, data.question);
    case "view":
      return (playback ?? session)?.updates.view(data.player);
    case "open_replay":
      return openReplay(data.bytes, data.page, data.question);
    case "steer_replay":
      return "close" in data.control ? closeReplay() : playback?.steer(data.control);
  }
  try {
    const module = await compiled;
    hangUp();
    client = undefined;
    ({ credentials, destination, streamed } = data);
    connect(data.url, module);
  } catch (error) {
    toPage({ kind: "failed", reason: (error as Error).message });
  }
};
