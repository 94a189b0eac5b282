// Plays a replay in the worker, on a client that has no connection.
import type { ReplayControl, WorkerEvent } from "../net/messages";
import { UpdateQueue } from "./update_queue";
import type { WasmClient } from "./wasm_client";

const beatMs = 25;
// A machine too slow for the speed plays slower, instead of in ever longer jumps.
const longestBeatMs = 200;

export class Playback {
  readonly updates: UpdateQueue;
  private speed = 100;
  private beatAt = performance.now();
  private sought?: number;
  private readonly timer = setInterval(() => this.beat(), beatMs);

  constructor(
    private readonly client: WasmClient,
    toPage: (event: WorkerEvent) => void,
  ) {
    this.updates = new UpdateQueue(client, toPage, () => 0);
    this.updates.collect();
  }

  steer(control: ReplayControl): void {
    if ("speed" in control) this.speed = control.speed;
    // Only the last of a drag's many seeks is carried out.
    else if ("seek" in control) this.sought = control.seek;
    else clearInterval(this.timer);
  }

  private beat(): void {
    const elapsedMs = Math.floor(performance.now() - this.beatAt);
    this.beatAt += elapsedMs;
    if (this.sought !== undefined) this.client.seekReplay(this.sought);
    else if (this.client.advanceReplay(Math.min(elapsedMs, longestBeatMs), this.speed) === 0) return;
    this.sought = undefined;
    this.updates.collect();
  }
}
