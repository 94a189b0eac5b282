// Draws the kinds and events that have art of their own. For any other, its methods draw nothing and say so.
import { Group } from "three";
import type { Actor } from "../cast";
import type { Batch } from "../draw/batch";
import { clamp, type Spot } from "../grid";
import { type Colour, rgb } from "../palette";
import type { Art, Piece } from "./art";
import type { Baked, Reel } from "./bake";
import type { Motion } from "./manifest";
import { puppetOf } from "./puppet";

const mostPassing = 1000;
const [lyingMs, usualEventMs] = [2500, 800];
const white = rgb(0xffffff);
/** A glTF model faces along z, which here is south. */
const modelsFacing = Math.PI / 2;

export interface Pose {
  /** Radians from east, toward south. */
  facing?: number;
  frame?: number;
  /** From 0 to 1. */
  built?: number;
  ghostly?: number;
  flash?: number;
}

const frameAt = (reel: Reel | undefined, ms: number) =>
  reel ? reel.first + clamp(ms / reel.ms, 0, 1) * (reel.frames - 1) : 0;
const loopedAt = (reel: Reel | undefined, ms: number) => frameAt(reel, reel ? ms % reel.ms : 0);

export class ArtPainter {
  readonly group = new Group();
  private readonly puppets = new Map<Baked, Batch[]>();
  private passing: { startedAt: number; lastsMs: number; draw(ageMs: number): void }[] = [];

  constructor(
    private readonly art: Art,
    private readonly footOf: (spot: Spot) => [x: number, y: number, z: number],
  ) {}

  /** Something that moves, in the motion that fits it now. Returns its height in tiles. */
  act(actor: Actor, colour: Colour, now: number, flash = 0): number | undefined {
    const { kind, id } = actor.latest;
    const piece = this.art.kinds.get(kind);
    if (!piece?.model) return undefined;
    const { reels } = piece.model;
    const sinceBlow = now - actor.struckAt;
    const striking = reels.strike && sinceBlow < reels.strike.ms;
    const motion = striking ? "strike" : reels.move && actor.gait > 0.5 ? "move" : "idle";
    // Each has its own phase, so that a crowd does not march in step.
    const frame = striking ? frameAt(reels.strike, sinceBlow) : loopedAt(reels[motion], now + Number(id % 997n) * 37);
    this.count(kind, motion);
    return this.draw(piece, actor, colour, { facing: actor.facing, frame, flash });
  }

  /** Something that stays where it is. Returns its height in tiles. */
  stand(kind: string, spot: Spot, colour: Colour, pose: Pose): number | undefined {
    const piece = this.art.kinds.get(kind);
    if (!piece?.model) return undefined;
    this.count(kind, "idle");
    return this.draw(piece, spot, colour, { ...pose, frame: loopedAt(piece.model.reels.idle, performance.now()) });
  }

  /** Plays a death, after which the body sinks. */
  fell(actor: Actor, colour: Colour): boolean {
    const { kind } = actor.latest;
    const piece = this.art.kinds.get(kind);
    if (!piece?.model) return false;
    const reel = piece.model.reels.die;
    const lastsMs = reel ? reel.ms + lyingMs : usualEventMs;
    this.pass(lastsMs, (ageMs) => {
      this.count(kind, "die");
      const built = Math.min((lastsMs - ageMs) / usualEventMs, 1);
      this.draw(piece, actor, colour, { facing: actor.facing, frame: frameAt(reel, ageMs), built });
    });
    return true;
  }

  /** Shows an event's model once through its animation, or its texture for a moment. */
  show(event: string, { x, y }: Spot): void {
    const piece = this.art.events.get(event);
    if (!piece?.model) return;
    const reel = piece.model.reels.idle;
    this.pass(reel?.ms ?? usualEventMs, (ageMs) => {
      this.count(event, "idle");
      this.draw(piece, { x, y }, white, { frame: frameAt(reel, ageMs) });
    });
  }

  /** Ends a frame. */
  commit(now: number): void {
    this.passing = this.passing.filter(({ startedAt, lastsMs }) => now < startedAt + lastsMs);
    for (const { startedAt, draw } of this.passing) draw(Math.max(now - startedAt, 0));
    for (const batches of this.puppets.values()) for (const batch of batches) batch.commit();
  }

  clear(): void {
    this.passing = [];
  }

  private pass(lastsMs: number, draw: (ageMs: number) => void): void {
    if (this.passing.push({ startedAt: performance.now(), lastsMs, draw }) > mostPassing) this.passing.shift();
  }

  private count(name: string, motion: Motion): void {
    const { played } = this.art;
    played[name] ??= {};
    played[name][motion] = (played[name][motion] ?? 0) + 1;
  }

  private draw({ model, drawnAs, scale, turn }: Piece, spot: Spot, colour: Colour, pose: Pose): number {
    if (!model) return 0;
    const { facing = modelsFacing, frame = 0, built = 1, ghostly = 0, flash = 0 } = pose;
    let batches = this.puppets.get(model);
    if (!batches) {
      batches = puppetOf(model);
      this.puppets.set(model, batches);
      this.group.add(...batches.map(({ mesh }) => mesh));
    }
    const angle = drawnAs === "model" ? facing - modelsFacing + turn : 0;
    const foot = this.footOf(spot);
    for (const batch of batches) batch.add(...foot, angle, colour, flash, scale, frame, Math.max(built, 0.1), ghostly);
    return model.height * scale;
  }
}
