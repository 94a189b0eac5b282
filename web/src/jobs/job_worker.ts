// The worker that performs jobs, so that none delays a tick. It has its own instance of the rules, and no connection.
import { WasmClient } from "../worker/wasm_client";
import type { JobResult } from "./job_client";

let client: WasmClient;

/** The module comes first, and then one piece of work at a time. */
self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (!(data instanceof Uint8Array)) {
    client = new WasmClient(data);
    return;
  }
  const began = performance.now();
  const frame = client.answerJob(data);
  postMessage({ frame, ms: performance.now() - began } satisfies JobResult);
};
