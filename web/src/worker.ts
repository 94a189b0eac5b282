// The worker that owns the WebSocket. Browsers throttle a hidden page's timers and frames, but not its messages.
import moduleUrl from "@wasm/myriad-client.wasm?url";
import type { LinkEvent, PageEvent } from "./messages";
import { Session } from "./session";
import { WasmClient } from "./wasm_client";

const firstRetryMs = 250;
const longestRetryMs = 8000;
// A server sends every tick, so this much silence means that the link is dead even if the socket has not noticed.
const longestSilenceMs = 20_000;

let session: Session | undefined;
let token = "";
let failures = 0;

function toPage(event: LinkEvent): void {
  if (event.kind === "joined") token = event.token;
  // Not on the welcome: a fault on the first tick would then retry at full speed for ever.
  if (event.kind === "update" && event.update.status.checksums > 0) failures = 0;
  postMessage(event, { transfer: event.kind === "update" ? [event.update.entities] : [] });
}

function connect(url: string, module: WebAssembly.Module): void {
  const socket = new WebSocket(url, "myriad.bits");
  socket.binaryType = "arraybuffer";
  let heardAt = performance.now();
  const watchdog = setInterval(() => {
    if (performance.now() - heardAt > longestSilenceMs) drop("the server has stopped answering");
  }, longestSilenceMs / 4);

  function drop(reason: string): void {
    clearInterval(watchdog);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    session = undefined;
    // The jitter spreads out the crowd that a restarted server would otherwise meet all at once.
    const retryMs = Math.min(firstRetryMs * 2 ** failures++, longestRetryMs) * (0.5 + Math.random() / 2);
    toPage({ kind: "lost", reason, retryMs });
    setTimeout(connect, retryMs, url, module);
  }

  socket.onopen = () => {
    const toServer = (frame: Uint8Array<ArrayBuffer>) => socket.send(frame);
    session = new Session(new WasmClient(module), { toServer, toPage, now: () => performance.now() }, token);
  };
  socket.onmessage = ({ data }) => {
    heardAt = performance.now();
    try {
      session?.receive(new Uint8Array(data));
    } catch (error) {
      drop((error as Error).message);
    }
  };
  socket.onclose = ({ reason }) => drop(reason || "the server cannot be reached");
}

self.onmessage = async ({ data }: MessageEvent<PageEvent>) => {
  if (data.kind === "ready") return session?.pageReady();
  if (data.kind === "command") return session?.command(data.command);
  token = data.token;
  try {
    connect(data.url, await WebAssembly.compileStreaming(fetch(moduleUrl)));
  } catch (error) {
    toPage({ kind: "failed", reason: (error as Error).message });
  }
};
