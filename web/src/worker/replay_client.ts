// Opens a replay in a client that has its rules: the page's own, or else the one that the server kept for it.
import { WasmClient } from "./wasm_client";

interface Opened {
  client: WasmClient;
  info: { sameRules: boolean; rules: string };
}

function openIn(module: WebAssembly.Module, replay: Uint8Array): Opened {
  const client = new WasmClient(module);
  return { client, info: client.openReplay(replay) as Opened["info"] };
}

/** Without a kept client that plays it, the page's own shows the keyframes, and says so. */
export async function openInItsRules(own: WebAssembly.Module, replay: Uint8Array, page: string): Promise<Opened> {
  const opened = openIn(own, replay);
  if (opened.info.sameRules) return opened;
  try {
    const response = await fetch(new URL(`rules/${opened.info.rules}.wasm`, page));
    return response.ok ? openIn(await WebAssembly.compile(await response.arrayBuffer()), replay) : opened;
  } catch {
    return opened;
  }
}
