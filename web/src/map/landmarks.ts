// Things that never move, as the player last saw them. One is forgotten only when its place is seen to be empty.
import type { Sighting } from "../net/snapshot";
import { Actor } from "./actors";
import type { Spot } from "./grid";

const mostLandmarks = 8192;

export class Landmarks {
  /** The least lately seen is first. */
  private readonly known = new Map<bigint, Sighting>();
  private unseen = new Map<bigint, Actor>();

  /** Those that are out of sight now. */
  remembered(): Iterable<Actor> {
    return this.unseen.values();
  }

  findRemembered(id: bigint): Actor | undefined {
    return this.unseen.get(id);
  }

  all(): Sighting[] {
    return [...this.known.values()];
  }

  /** `fixed` is whatever of their sort the client holds, in sight or not. */
  observe(fixed: readonly Sighting[], isInPlainSight: (spot: Spot) => boolean): void {
    const seen = new Set<bigint>();
    for (const sighting of fixed) {
      if (!sighting.inSight) continue;
      seen.add(sighting.id);
      this.known.delete(sighting.id);
      if (!sighting.dying) this.known.set(sighting.id, sighting);
    }
    const before = this.unseen;
    this.unseen = new Map();
    for (const [id, sighting] of this.known) {
      if (seen.has(id)) continue;
      if (this.known.size > mostLandmarks || isInPlainSight(sighting)) this.known.delete(id);
      else this.unseen.set(id, before.get(id) ?? new Actor({ ...sighting, inSight: false, striking: false }));
    }
  }

  restore(sightings: readonly Sighting[]): void {
    for (const sighting of sightings) if (!this.known.has(sighting.id)) this.known.set(sighting.id, sighting);
  }

  clear(): void {
    this.known.clear();
    this.unseen.clear();
  }
}
