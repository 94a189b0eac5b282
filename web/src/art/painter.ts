// Draws the kinds and events that have art of their own. For any other, its methods draw nothing and say so.
import { Group } from "three";
import type { Batch } from "../draw/batch";
import { type Colour, rgb } from "../draw/colours";
import type { Actor } from "../map/actors";
import type { Spot } from "../map/grid";
import { clamp } from "../util/math";
import type { Art, Asset } from "./art";
import type { BakedModel, FrameRange } from "./bake";
import { batchesOf } from "./baked_batches";
import type { Motion } from "./manifest";

const mostEffects = 1000;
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

const frameAt = (range: FrameRange | undefined, ms: number) =>
  range ? range.first + clamp(ms / range.ms, 0, 1) * (range.frames - 1) : 0;
const loopedAt = (range: FrameRange | undefined, ms: number) => frameAt(range, range ? ms % range.ms : 0);

export class ArtPainter {
  readonly group = new Group();
  private readonly batchesByModel = new Map<BakedModel, Batch[]>();
  private effects: { startedAt: number; lastsMs: number; draw(ageMs: number): void }[] = [];

  constructor(
    private readonly art: Art,
    private readonly footOf: (spot: Spot) => [x: number, y: number, z: number],
  ) {}

  /** Something that moves, in the motion that fits it now. Returns its height in tiles. */
  act(actor: Actor, colour: Colour, now: number, flash = 0): number | undefined {
    const { kind, id } = actor.latest;
    const asset = this.art.kinds.get(kind);
    if (!asset?.model) return undefined;
    const { ranges } = asset.model;
    const sinceBlow = now - actor.struckAt;
    const striking = ranges.strike && sinceBlow < ranges.strike.ms;
    const motion = striking ? "strike" : ranges.move && actor.gait > 0.5 ? "move" : "idle";
    // Each has its own phase, so that a crowd does not march in step.
    const frame = striking ? frameAt(ranges.strike, sinceBlow) : loopedAt(ranges[motion], now + Number(id % 997n) * 37);
    this.count(kind, motion);
    return this.draw(asset, actor, colour, { facing: actor.facing, frame, flash });
  }

  /** Something that stays where it is. Returns its height in tiles. */
  stand(kind: string, spot: Spot, colour: Colour, pose: Pose): number | undefined {
    const asset = this.art.kinds.get(kind);
    if (!asset?.model) return undefined;
    this.count(kind, "idle");
    return this.draw(asset, spot, colour, { ...pose, frame: loopedAt(asset.model.ranges.idle, performance.now()) });
  }

  /** Plays a death, after which the body sinks. */
  fell(actor: Actor, colour: Colour): boolean {
    const { kind } = actor.latest;
    const asset = this.art.kinds.get(kind);
    if (!asset?.model) return false;
    const range = asset.model.ranges.die;
    const lastsMs = range ? range.ms + lyingMs : usualEventMs;
    this.addEffect(lastsMs, (ageMs) => {
      this.count(kind, "die");
      const built = Math.min((lastsMs - ageMs) / usualEventMs, 1);
      this.draw(asset, actor, colour, { facing: actor.facing, frame: frameAt(range, ageMs), built });
    });
    return true;
  }

  /** Shows an event's model once through its animation, or its texture for a moment. */
  show(event: string, { x, y }: Spot): void {
    const asset = this.art.events.get(event);
    if (!asset?.model) return;
    const range = asset.model.ranges.idle;
    this.addEffect(range?.ms ?? usualEventMs, (ageMs) => {
      this.count(event, "idle");
      this.draw(asset, { x, y }, white, { frame: frameAt(range, ageMs) });
    });
  }

  /** Ends a frame. */
  commit(now: number): void {
    this.effects = this.effects.filter(({ startedAt, lastsMs }) => now < startedAt + lastsMs);
    for (const { startedAt, draw } of this.effects) draw(Math.max(now - startedAt, 0));
    for (const batches of this.batchesByModel.values()) for (const batch of batches) batch.commit();
  }

  clear(): void {
    this.effects = [];
  }

  private addEffect(lastsMs: number, draw: (ageMs: number) => void): void {
    if (this.effects.push({ startedAt: performance.now(), lastsMs, draw }) > mostEffects) this.effects.shift();
  }

  private count(name: string, motion: Motion): void {
    const { played } = this.art;
    played[name] ??= {};
    played[name][motion] = (played[name][motion] ?? 0) + 1;
  }

  private draw({ model, drawnAs, scale, turn }: Asset, spot: Spot, colour: Colour, pose: Pose): number {
    if (!model) return 0;
    const { facing = modelsFacing, frame = 0, built = 1, ghostly = 0, flash = 0 } = pose;
    let batches = this.batchesByModel.get(model);
    if (!batches) {
      batches = batchesOf(model);
      this.batchesByModel.set(model, batches);
      this.group.add(...batches.map(({ mesh }) => mesh));
    }
    const angle = drawnAs === "model" ? facing - modelsFacing + turn : 0;
    const foot = this.footOf(spot);
    for (const batch of batches) batch.add(...foot, angle, colour, flash, scale, frame, Math.max(built, 0.1), ghostly);
    return model.height * scale;
  }
}
