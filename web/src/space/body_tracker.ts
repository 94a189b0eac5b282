// What is round the followed body, carried forward from the newest tick to any moment.
import { Vector3 } from "three";
import type { Space, Update } from "../net/messages";
import { type Body, extrapolate, readBodies } from "./bodies";
import { TickClock } from "./tick_clock";

export class BodyTracker {
  bodies: Body[] = [];
  followed?: Body;
  /** Where each celestial is. */
  sky: Vector3[] = [];
  /** Of the followed body, in its frame. */
  readonly velocity = new Vector3();
  private skyVelocities: Vector3[] = [];
  private readonly clock = new TickClock();
  private secondsPast = 0;
  private last?: { tick: number; space: Space };

  update({ status, entities }: Update, space: Space, now: number): void {
    const tick = status.tick + space.lead;
    const { last } = this;
    this.clock.arrived(tick, status.ticksPerSecond, now);
    this.bodies = readBodies(entities, status.names);
    this.followed = space.following === "0" ? undefined : this.bodies[0];
    this.velocity.set(...space.velocity);
    this.sky = space.sky.map((place) => new Vector3(...place));
    const isSequel = last?.space.following === space.following && tick > last.tick;
    this.skyVelocities = this.sky.map((place, nth) => {
      const before = isSequel && last.space.sky[nth];
      if (!before) return new Vector3();
      return new Vector3(...before).sub(place).multiplyScalar(status.ticksPerSecond / (last.tick - tick));
    });
    this.secondsPast = 0;
    this.last = { tick, space };
  }

  advanceTo(now: number): void {
    const seconds = this.clock.secondsPast(now) - this.secondsPast;
    this.secondsPast += seconds;
    for (const body of this.bodies) extrapolate(body, seconds);
    for (const [nth, place] of this.sky.entries()) place.addScaledVector(this.skyVelocities[nth], seconds);
  }
}
