// What shows for a moment and is gone: arrows, blows, the fallen, and the marks that orders leave.
import type { Actor, Happenings } from "@myriad/cast";
import type { Spot } from "@myriad/grid";
import { type Colour, rgb, scaled, teamColour } from "@myriad/palette";
import type { Brushes } from "./brushes";
import { figureRadius } from "./figures";

// Past this, the oldest make way. It also bounds a hidden page, which draws nothing and so finishes nothing.
const mostEffects = 4000;
const longestMeleeGap = 1;
const spark = rgb(0xffe9a8);
const dust = rgb(0xd8ccb0);

interface Effect {
  startedAt: number;
  lastsMs: number;
  /** `age` runs from 0 to 1. */
  draw(age: number): void;
}

export class Effects implements Happenings {
  player = 0;
  private running: Effect[] = [];

  constructor(private readonly brushes: Brushes) {}

  draw(now: number): void {
    this.running = this.running.filter(({ startedAt, lastsMs }) => now < startedAt + lastsMs);
    for (const { startedAt, lastsMs, draw } of this.running) if (now >= startedAt) draw((now - startedAt) / lastsMs);
  }

  /** Rings that close on a spot, or on a unit wherever it goes. */
  mark(spot: Spot, colour: Colour): void {
    this.start(700, (age) => {
      const foot = this.brushes.footOf(spot);
      this.brushes.ground.add(...foot, 1.3 - 0.8 * Math.sqrt(age), colour, 1 - age * age, 0.8);
      this.brushes.ground.add(...foot, 0.2, colour, 1 - age * age);
    });
  }

  struck(striker: Actor, target: Actor): void {
    const distance = Math.hypot(target.x - striker.x, target.y - striker.y);
    const shoots = distance > striker.latest.radius + target.latest.radius + longestMeleeGap;
    const flightMs = shoots ? 120 + distance * 45 : 100;
    if (shoots) this.shoot(striker, target, distance, flightMs);
    this.burst(target, spark, 0.08, 240, flightMs);
  }

  died(actor: Actor): void {
    const { kind, owner, radius } = actor.latest;
    const colour = scaled(teamColour(owner, this.player), 0.6);
    this.burst(actor, dust, 0.24, 600, 0);
    this.start(3500, (age) => {
      const [x, y, z] = this.brushes.footOf(actor);
      const fallen = Math.min(age * 9, 1) ** 2;
      const sunk = Math.max(age - 0.6, 0) * 2;
      this.brushes
        .figure(kind)
        .add(x, y + 0.08 - sunk, z, actor.facing, colour, 0, radius / figureRadius, -1.5 * fallen);
    });
  }

  private shoot(striker: Actor, target: Actor, distance: number, flightMs: number): void {
    const from = { x: striker.x, y: striker.y };
    const colour = teamColour(striker.latest.owner, this.player);
    const rise = distance * 0.22;
    this.start(flightMs, (age) => {
      const [start, end] = [this.brushes.footOf(from), this.brushes.footOf(target)];
      const [x, y, z] = start.map((part, axis) => part + (end[axis] - part) * age);
      const facing = Math.atan2(end[2] - start[2], end[0] - start[0]);
      const lean = Math.atan2(distance, 4 * rise * (1 - 2 * age));
      this.brushes.arrows.add(x, y + 0.8 + 4 * rise * age * (1 - age), z, facing, colour, 0.3, 1, lean);
    });
  }

  private burst(spot: Spot, colour: Colour, size: number, lastsMs: number, delayMs: number): void {
    const twist = Math.random() * 7;
    const draw = (age: number) => {
      const [x, y, z] = this.brushes.footOf(spot);
      for (let nth = 0; nth < 4; ++nth) {
        const [east, south] = [Math.cos(twist + nth * 1.7), Math.sin(twist + nth * 1.7)];
        this.brushes.sparks.add(
          x + (east * age) / 2,
          y + 0.6 + age * 0.4,
          z + (south * age) / 2,
          size,
          colour,
          1 - age,
        );
      }
    };
    this.start(lastsMs, draw, delayMs);
  }

  private start(lastsMs: number, draw: Effect["draw"], delayMs = 0): void {
    if (this.running.length >= mostEffects) this.running.splice(0, mostEffects / 4);
    this.running.push({ startedAt: performance.now() + delayMs, lastsMs, draw });
  }
}
