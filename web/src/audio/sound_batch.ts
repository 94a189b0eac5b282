// Gathers a tick's sounds, and plays the nearest of each, so that a crowd is no louder than one.
import type { Spot } from "../map/grid";
import type { Ear } from "./ear";
import type { Sound } from "./mixer";
import { type Offset, rangeOf } from "./offset";

/** For a listener on a map, who faces north. */
export const offsetOnMap = (listener: Spot, { x, y }: Spot): Offset => ({
  right: x - listener.x,
  up: 0,
  forward: listener.y - y,
});

export class SoundBatch {
  private readonly nearest = new Map<Sound, Offset>();

  constructor(private readonly ear: Pick<Ear, "play">) {}

  add(sound: Sound, listener: Spot, from = listener): void {
    const [offset, rival] = [offsetOnMap(listener, from), this.nearest.get(sound)];
    if (!rival || rangeOf(offset) < rangeOf(rival)) this.nearest.set(sound, offset);
  }

  flush(): void {
    for (const [sound, offset] of this.nearest) this.ear.play(sound, offset);
    this.nearest.clear();
  }
}
