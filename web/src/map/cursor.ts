// The keyboard's pointer on a map. It is the camera's focus, so the picture, the listener and orders share one place.
import type { Actor } from "./actors";
import type { Camera } from "./camera";
import { keptWithin, type Spot } from "./grid";

export class Cursor {
  /** While it is, the arrows step it instead of panning, and orders are aimed with it. */
  inUse = false;
  /** What it stays on. */
  held?: Actor;

  constructor(private readonly camera: Pick<Camera, "focus" | "map" | "lookAt">) {}

  get spot(): Spot {
    return { ...this.camera.focus };
  }

  moveTo(spot: Spot, held?: Actor): void {
    this.held = held;
    this.camera.lookAt(held?.latest ?? spot);
  }

  /** To the middle of a tile. False if the map's edge stopped it. */
  step(east: number, south: number): boolean {
    const [x, y] = [Math.floor(this.spot.x) + east + 0.5, Math.floor(this.spot.y) + south + 0.5];
    this.moveTo(keptWithin({ x, y }, this.camera.map, 0.5));
    return this.spot.x === x && this.spot.y === y;
  }

  /** `find` gives a thing as it is now, unless it is gone. */
  follow(find: (id: bigint) => Actor | undefined): void {
    this.held = this.held && this.inUse ? find(this.held.latest.id) : undefined;
    if (this.held) this.camera.lookAt(this.held);
  }
}
