// What shows for a moment and is gone: arrows, blows, the fallen, and the marks that orders leave.
import { type Colour, paint, rgb, scaled } from "@myriad/web/draw";
import { type Actor, distance, type Spot } from "@myriad/web/map";
import { stepsPerTile } from "@myriad/web/net";
import type { Realm } from "../state/realm";
import type { Batches } from "./batches";
import { figureRadius } from "./figures";
import { emit, plumes } from "./particles";
import { shockOf } from "./spells";

// Past this, the oldest make way. It also bounds a hidden page, which draws nothing and so finishes nothing.
const mostEffects = 4000;
const spark = rgb(0xffe9a8);
const dust = rgb(0xd8ccb0);

interface Effect {
  startedAt: number;
  lastsMs: number;
  /** `age` runs from 0 to 1. */
  draw(age: number): void;
}

export class Effects {
  private running: Effect[] = [];

  constructor(
    private readonly batches: Batches,
    private readonly realm: Realm,
  ) {}

  clear(): void {
    this.running = [];
  }

  draw(now: number): void {
    this.running = this.running.filter(({ startedAt, lastsMs }) => now < startedAt + lastsMs);
    for (const { startedAt, lastsMs, draw } of this.running) if (now >= startedAt) draw((now - startedAt) / lastsMs);
  }

  /** Rings that close on a spot, or on a unit wherever it goes. */
  mark(spot: Spot, colour: Colour): void {
    this.start(700, (age) => {
      const foot = this.batches.footOf(spot);
      this.batches.ground.add(...foot, 1.3 - 0.8 * Math.sqrt(age), colour, 1 - age * age, 0.8);
      this.batches.ground.add(...foot, 0.2, colour, 1 - age * age);
    });
  }

  struck(striker: Actor, target?: Actor): void {
    const { catalogue } = this.realm;
    const { kind } = striker.latest;
    const spell = catalogue.spell(kind);
    const shock = spell && shockOf(spell);
    if (shock) this.shock(striker, striker.latest.radius, shock, spell.effect === "damage");
    const weapon = catalogue.unit(kind) ?? catalogue.building(kind);
    if (!target || !weapon || catalogue.unit(kind)?.hurls) return;
    const gap = distance(striker, target);
    const flightMs = weapon.shot_speed > 0 ? (gap * stepsPerTile * this.realm.tickMs) / weapon.shot_speed : 100;
    if (weapon.shot_speed > 0) this.shoot(striker, target, gap, flightMs);
    // A blow lands on the near side of something large.
    const share = Math.min((target.latest.radius * 0.8) / gap, 1);
    const hit = { x: target.x + (striker.x - target.x) * share, y: target.y + (striker.y - target.y) * share };
    this.burst(hit, spark, 0.08, 240, flightMs);
  }

  died(actor: Actor): void {
    const { kind, owner, radius, progress } = actor.latest;
    const { catalogue, teams } = this.realm;
    const colour = scaled(teams.colourOf(owner), 0.6);
    if (catalogue.spell(kind) || actor.latest.mostHealth === 0) return;
    if (catalogue.isFixed(kind)) {
      this.shock(actor, radius * 1.8, dust, true);
      this.start(1500, (age) => {
        this.batches.addStructure(kind, actor, radius * 2, colour, { built: (progress / 101) * (1 - age) ** 2 });
        emit(this.batches, { ...plumes.smoke, alpha: 1 - age }, actor, radius, 14, performance.now(), -1);
      });
      this.start(12_000, (age) =>
        this.batches.ground.add(...this.batches.footOf(actor), radius * 1.4, paint.gloom, 0.6 * (1 - age), 0, 0.6),
      );
      return;
    }
    this.burst(actor, dust, 0.24, 600, 0);
    if (this.batches.art.fell(actor, colour)) return;
    this.start(3500, (age) => {
      const [x, y, z] = this.batches.footOf(actor);
      const fallen = Math.min(age * 9, 1) ** 2;
      const sunk = Math.max(age - 0.6, 0) * 2;
      this.batches
        .figure(kind)
        .add(x, y + 0.08 - sunk, z, actor.facing, colour, 0, radius / figureRadius, -1.5 * fallen);
    });
  }

  /** A ring that spreads over the ground, and may throw up clods. */
  private shock({ x, y }: Spot, radius: number, colour: Colour, violent: boolean): void {
    this.start(600, (age) => {
      const foot = this.batches.footOf({ x, y });
      const out = radius * Math.sqrt(age);
      this.batches.ground.add(...foot, out, colour, 1 - age, 0.7, 0.25);
      for (let nth = 0; violent && nth < 16; ++nth) {
        const reach = out * (0.3 + (nth % 4) * 0.2);
        const [east, south] = [reach * Math.cos(nth * 2.4), reach * Math.sin(nth * 2.4)];
        this.batches.sparks.add(
          foot[0] + east,
          foot[1] + Math.sin(age * 3),
          foot[2] + south,
          0.25 + age / 2,
          colour,
          1 - age,
          0.5,
        );
      }
    });
  }

  private shoot(striker: Actor, target: Actor, gap: number, flightMs: number): void {
    const from = { x: striker.x, y: striker.y };
    const colour = this.realm.teams.colourOf(striker.latest.owner);
    const perch = this.realm.catalogue.isFixed(striker.latest.kind) ? 2 : 0;
    const magical = this.realm.catalogue.unit(striker.latest.kind)?.role === "hero";
    const rise = magical ? 0 : gap * 0.22;
    this.start(flightMs, (age) => {
      const [start, end] = [this.batches.footOf(from), this.batches.footOf(target)];
      const [x, y, z] = start.map((part, axis) => part + (end[axis] - part) * age);
      const facing = Math.atan2(end[2] - start[2], end[0] - start[0]);
      const lean = Math.atan2(gap, 4 * rise * (1 - 2 * age));
      const height = y + 0.8 + perch * (1 - age) + 4 * rise * age * (1 - age);
      if (magical) this.batches.sparks.add(x, height, z, 0.25, paint.magic, 1);
      else this.batches.arrows.add(x, height, z, facing, colour, 0.3, 1, lean);
    });
  }

  private burst(spot: Spot, colour: Colour, size: number, lastsMs: number, delayMs: number): void {
    const twist = Math.random() * 7;
    const draw = (age: number) => {
      const [x, y, z] = this.batches.footOf(spot);
      for (let nth = 0; nth < 4; ++nth) {
        const [east, south] = [Math.cos(twist + nth * 1.7), Math.sin(twist + nth * 1.7)];
        this.batches.sparks.add(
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
