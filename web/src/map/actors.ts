// The entities in sight, interpolated between ticks. Nothing here goes back into the simulation.
import type { Sighting } from "../net/snapshot";
import { clamp } from "../util/math";
import type { Spot } from "./grid";

// Interpolation outlasts its tick a little, so that a late packet does not make everything stutter.
const interpolationTicks = 1.3;
// After a longer gap than this, things appear where they are.
const longestGapTicks = 10;
// Something that has gone farther than this has changed maps.
const longestJumpTiles = 32;
const turnRadiansPerMs = 0.012;
const intentMs = 450;

export class Actor {
  x: number;
  y: number;
  /** Radians from east, toward south. */
  facing = Math.PI / 2;
  /** In tiles, for timing steps. */
  walked = 0;
  /** From 0 at rest to 1 on the move. */
  gait = 0;
  struckAt = Number.NEGATIVE_INFINITY;
  hurtAt = Number.NEGATIVE_INFINITY;
  private orderedAt = Number.NEGATIVE_INFINITY;
  private from: Spot;
  private heading = this.facing;

  constructor(public latest: Sighting) {
    this.x = latest.x;
    this.y = latest.y;
    this.from = latest;
  }

  /** Shows an order before the server has heard of it. */
  anticipate(goal: Spot, now: number): void {
    this.face(goal);
    this.orderedAt = now;
  }

  /** Rises from 0 to 1 and falls back, just after an order. */
  anticipation(now: number): number {
    return Math.sin(Math.PI * clamp((now - this.orderedAt) / intentMs, 0, 1));
  }

  observe(next: Sighting, target: Spot | undefined, now: number): void {
    const stride = Math.hypot(next.x - this.latest.x, next.y - this.latest.y);
    if (now - this.orderedAt > intentMs) {
      if (target) this.face(target);
      else if (stride > 0.08) this.face(next);
    }
    if (next.health < this.latest.health) this.hurtAt = now;
    if (next.striking) this.struckAt = now;
    if (stride > longestJumpTiles) [this.x, this.y] = [next.x, next.y];
    this.from = { x: this.x, y: this.y };
    this.latest = next;
  }

  interpolate(progress: number, elapsedMs: number): void {
    const x = this.from.x + (this.latest.x - this.from.x) * progress;
    const y = this.from.y + (this.latest.y - this.from.y) * progress;
    this.walked += Math.hypot(x - this.x, y - this.y);
    this.x = x;
    this.y = y;
    this.gait = clamp(this.gait + (this.latest.moved ? elapsedMs : -elapsedMs) / 150, 0, 1);
    const turn = Math.atan2(Math.sin(this.heading - this.facing), Math.cos(this.heading - this.facing));
    this.facing += clamp(turn, -turnRadiansPerMs * elapsedMs, turnRadiansPerMs * elapsedMs);
  }

  private face(spot: Spot): void {
    this.heading = Math.atan2(spot.y - this.latest.y, spot.x - this.latest.x);
  }
}

export interface ActorEvents {
  struck(striker: Actor, target?: Actor): void;
  hurt(actor: Actor): void;
  died(actor: Actor): void;
}

export class ActorTracker {
  actors = new Map<bigint, Actor>();
  private tick = Number.NEGATIVE_INFINITY;
  private observedAt = 0;
  private interpolationMs = 1;
  private movedAt = 0;

  constructor(private readonly events: ActorEvents) {}

  observe(sightings: readonly Sighting[], tick: number, tickMs: number, now: number): void {
    this.moveTo(now);
    const unbroken = tick >= this.tick && tick - this.tick <= longestGapTicks;
    const before = unbroken ? this.actors : new Map<bigint, Actor>();
    this.actors = new Map();
    for (const sighting of sightings) {
      if (!sighting.inSight) continue;
      const known = before.get(sighting.id);
      if (sighting.dying) {
        if (known) this.events.died(known);
        continue;
      }
      const actor = known ?? new Actor(sighting);
      const target = before.get(sighting.target);
      const hurt = sighting.health < actor.latest.health;
      actor.observe(sighting, target?.latest, now);
      if (hurt) this.events.hurt(actor);
      if (sighting.striking) this.events.struck(actor, target);
      this.actors.set(sighting.id, actor);
    }
    this.tick = tick;
    this.observedAt = now;
    this.interpolationMs = tickMs * interpolationTicks;
  }

  clear(): void {
    this.actors = new Map();
  }

  moveTo(now: number): void {
    const progress = clamp((now - this.observedAt) / this.interpolationMs, 0, 1);
    for (const actor of this.actors.values()) actor.interpolate(progress, Math.max(now - this.movedAt, 0));
    this.movedAt = now;
  }

  ownedBy(player: number): Actor[] {
    return [...this.actors.values()].filter((actor) => actor.latest.owner === player);
  }
}
