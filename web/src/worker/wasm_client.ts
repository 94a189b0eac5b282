// The C++ client, through src/client/capi/c_interface.h. It lasts across connections, to resend what was not answered.
import { packEntities } from "../net/entity_buffer";
import type { Message, Status } from "../net/messages";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  myriad_client_open(): number;
  myriad_client_receive(client: number, frame: number, size: number): number;
  myriad_client_request(client: number, json: number, size: number): number;
  myriad_client_disconnect(client: number): void;
  myriad_client_failure(client: number): number;
  myriad_client_next_frame(client: number): number;
  myriad_client_next_reply(client: number): number;
  myriad_client_next_job(client: number): number;
  myriad_job_answer(client: number, work: number, size: number, willing: number): number;
  myriad_client_layout(client: number): number;
  myriad_client_entities(client: number): number;
  myriad_client_motions(client: number): number;
  myriad_client_status(client: number): number;
  myriad_client_settings(client: number): number;
  myriad_client_record(client: number, player: number): number;
  myriad_client_view(client: number, player: number): number;
  myriad_replay_open(client: number, bytes: number, size: number): number;
  myriad_replay_info(client: number): number;
  myriad_replay_advance(client: number, elapsedMs: number, speedPercent: number): number;
  myriad_replay_seek(client: number, tick: number): void;
  myriad_client_chunk(client: number, x: number, y: number): number;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class WasmClient {
  private readonly c: Exports;
  private readonly handle: number;
  private readonly layoutJson: Uint8Array;

  /** Each client has its own instance, so nothing that went wrong in one reaches the next. */
  constructor(module: WebAssembly.Module) {
    // The client does no I/O, so it reaches the system only on its way to aborting.
    const system: WebAssembly.ModuleImports = {};
    for (const { name } of WebAssembly.Module.imports(module)) {
      system[name] = () => {
        throw new Error(`the client stopped, calling ${name}`);
      };
    }
    this.c = new WebAssembly.Instance(module, { wasi_snapshot_preview1: system }).exports as unknown as Exports;
    this.c._initialize();
    this.handle = this.c.myriad_client_open();
    this.layoutJson = this.copy(this.c.myriad_client_layout(this.handle));
  }

  /** Throws if the frame makes no sense. */
  receive(frame: Uint8Array): void {
    this.pass(frame, this.c.myriad_client_receive);
  }

  /** Returns the id that the reply will name. Throws if the game has no such request. */
  request(message: Message): number {
    return this.pass(encoder.encode(JSON.stringify(message)), this.c.myriad_client_request);
  }

  disconnect(): void {
    this.c.myriad_client_disconnect(this.handle);
  }

  framesToSend(): Uint8Array<ArrayBuffer>[] {
    return this.drain(this.c.myriad_client_next_frame);
  }

  replies(): Message[] {
    return this.drain(this.c.myriad_client_next_reply).map((json) => JSON.parse(decoder.decode(json)));
  }

  nextJob(): Uint8Array<ArrayBuffer> | undefined {
    const work = this.copy(this.c.myriad_client_next_job(this.handle));
    return work.length > 0 ? work : undefined;
  }

  /** Returns the frame for the server. Throws if the work cannot be read. */
  answerJob(work: Uint8Array): Uint8Array<ArrayBuffer> {
    let frame = new Uint8Array();
    this.pass(work, (client, address, size) => {
      frame = this.copy(this.c.myriad_job_answer(client, address, size, 1));
      return frame.length;
    });
    return frame;
  }

  /** For `openEntities`. */
  entities(): ArrayBuffer {
    // Asking for the motions neither moves the entities nor grows the memory.
    const entities = this.borrow(this.c.myriad_client_entities(this.handle));
    return packEntities(entities, this.borrow(this.c.myriad_client_motions(this.handle)), this.layoutJson);
  }

  /** Call after `entities`, so that it has their names. There is none in the lobby. */
  status(): Status | undefined {
    return this.json(this.c.myriad_client_status(this.handle));
  }

  /** As JSON text. */
  settings(): string {
    return decoder.decode(this.copy(this.c.myriad_client_settings(this.handle)));
  }

  record(player: number): unknown {
    return this.json(this.c.myriad_client_record(this.handle, player));
  }

  /** For a spectator or a replay: whose view to show, or 0 for all. */
  view(player: number): void {
    this.c.myriad_client_view(this.handle, player);
  }

  /** Returns what `myriad_replay_info` says. Throws if it is no replay. */
  openReplay(bytes: Uint8Array): object | undefined {
    this.pass(bytes, this.c.myriad_replay_open);
    return this.json(this.c.myriad_replay_info(this.handle));
  }

  /** Returns how many ticks passed. */
  advanceReplay(elapsedMs: number, speedPercent: number): number {
    return this.c.myriad_replay_advance(this.handle, elapsedMs, speedPercent);
  }

  seekReplay(tick: number): void {
    this.c.myriad_replay_seek(this.handle, tick);
  }

  chunk(x: number, y: number): Uint8Array {
    return this.copy(this.c.myriad_client_chunk(this.handle, x, y));
  }

  private pass(bytes: Uint8Array, call: (client: number, address: number, size: number) => number): number {
    const address = this.c.malloc(bytes.length + 1) >>> 0;
    if (address === 0) throw new Error("the client is out of memory");
    new Uint8Array(this.c.memory.buffer, address).set(bytes);
    const result = call(this.handle, address, bytes.length);
    this.c.free(address);
    if (result === 0) throw new Error(decoder.decode(this.copy(this.c.myriad_client_failure(this.handle))));
    return result;
  }

  private drain(next: (client: number) => number): Uint8Array<ArrayBuffer>[] {
    const all = [];
    for (let bytes = this.copy(next(this.handle)); bytes.length > 0; bytes = this.copy(next(this.handle))) {
      all.push(bytes);
    }
    return all;
  }

  private json<T>(lent: number): T | undefined {
    const text = decoder.decode(this.copy(lent));
    return text ? JSON.parse(text) : undefined;
  }

  private copy(lent: number): Uint8Array<ArrayBuffer> {
    return this.borrow(lent).slice();
  }

  private borrow(lent: number): Uint8Array<ArrayBuffer> {
    const [address, size] = new Uint32Array(this.c.memory.buffer, lent >>> 0, 2);
    return new Uint8Array(this.c.memory.buffer, address, size);
  }
}
