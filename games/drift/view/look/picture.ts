// The presenter that draws: space in depth slices, the target in its own small view, and the marks over both.
import { clamp } from "@myriad/grid";
import type { Presenter } from "@myriad/presenter";
import type { Body } from "@myriad/space/bodies";
import { DepthSlices } from "@myriad/space/depth_slices";
import { Lens } from "@myriad/space/lens";
import type { Rig } from "@myriad/space/rig";
import { element } from "@myriad/ui/dom";
import { Quaternion, Vector3, WebGLRenderer } from "three";
import type { Happening } from "../happenings";
import type { Helm } from "../helm";
import { Overlay } from "../hud/overlay";
import type { Situation } from "../situation";
import { liveryOf } from "./colours";
import { Effects } from "./effects";
import { Globes } from "./globes";
import { lighting } from "./materials";
import { modelOf } from "./models";
import { fixedSky } from "./stars";

const mostPixelRatio = 2;
const flashMs = 160;
const longestFrameSeconds = 0.5;
/** Smaller than this, a body is a point of light. */
const leastModelPixels = 1.2;
const dockedTurnsPerMs = 1 / 240_000;
const [forward, up] = [new Vector3(1, 0, 0), new Vector3(0, 0, 1)];

export class Picture implements Presenter<Happening> {
  private readonly slices: DepthSlices;
  private readonly effects: Effects;
  private readonly overlay: Overlay;
  private readonly globes = new Globes();
  private readonly targetView = new DepthSlices(new Lens());
  private readonly hitAt = new Map<string, number>();
  private drawnAt = 0;

  /** Undefined without WebGL2. */
  static open(situation: Situation, helm: Helm, lens: Lens, rig: Rig): Picture | undefined {
    const canvas = element<HTMLCanvasElement>("world");
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    return context ? new Picture(new WebGLRenderer({ canvas, context }), situation, helm, lens, rig) : undefined;
  }

  private constructor(
    readonly renderer: WebGLRenderer,
    private readonly situation: Situation,
    private readonly helm: Helm,
    private readonly lens: Lens,
    private readonly rig: Rig,
  ) {
    renderer.autoClear = false;
    this.slices = new DepthSlices(lens);
    this.slices.sky.add(...fixedSky(Math.min(devicePixelRatio, mostPixelRatio)), this.globes.mesh);
    this.effects = new Effects(this.slices);
    this.overlay = new Overlay(element("overlay"), situation, helm, lens, rig);
  }

  notice(happening: Happening): void {
    if (happening.kind === "destroyed") this.effects.explode(happening.body, this.situation.around.velocity);
    if (happening.kind === "hit") this.hitAt.set(happening.body.id, performance.now());
  }

  clear(): void {
    this.effects.clear();
  }

  frame(now: number): void {
    const { situation, renderer, lens } = this;
    const { around, settings } = situation;
    const seconds = clamp((now - this.drawnAt) / 1000, 0, longestFrameSeconds);
    this.drawnAt = now;
    for (const [id, at] of this.hitAt) if (now > at + flashMs) this.hitAt.delete(id);
    around.advanceTo(now);
    const ratio = this.fitWindow();
    this.carryLens(now, seconds);

    const sun = around.sky[settings.celestials.findIndex(({ kind }) => kind === "star")] ?? forward;
    lighting.toSun.value.copy(sun).normalize();
    lighting.pixel.value = 1 / (lens.focalLength * ratio);
    this.globes.list(settings.celestials, around.sky, situation.homeWorld, sun, lens);
    const rocks = situation.contacts("rock");
    const isShown = (body: Body) => (body === situation.me ? !situation.isDocked : !body.hidden && !body.destroyed);
    for (const body of around.bodies) if (isShown(body)) this.list(body, rocks, now);
    this.effects.advance(seconds, around.velocity);

    renderer.setViewport(0, 0, lens.width, lens.height);
    renderer.setClearColor(0);
    renderer.clear();
    this.slices.render(renderer);
    this.overlay.draw(ratio, this.hitAt.has(situation.me?.id ?? ""));
    this.drawTarget();
  }

  private fitWindow(): number {
    const { renderer } = this;
    const ratio = Math.min(devicePixelRatio, mostPixelRatio);
    const { width, height } = Object.assign(this.lens, { width: innerWidth, height: innerHeight });
    const canvas = renderer.domElement;
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
      renderer.setDrawingBufferSize(width, height, ratio);
    }
    return ratio;
  }

  private carryLens(now: number, seconds: number): void {
    const { me, isDocked, station } = this.situation;
    if (me && !isDocked) {
      this.rig.carry(this.lens, me.facing, me.radius, seconds);
      return;
    }
    const circling = new Quaternion().setFromAxisAngle(up, 2 * Math.PI * now * dockedTurnsPerMs);
    this.rig.carry(this.lens, circling, 0.7 * (station?.radius ?? 300), seconds, true);
  }

  private list(body: Body, rocks: readonly Body[], now: number): void {
    const { situation, effects, lens } = this;
    const { position, radius, facing } = body;
    const [sort, livery] = [situation.sortOf(body), liveryOf(body, situation)];
    if (sort === "bolt") {
      effects.bolt(body, livery);
      return;
    }
    if (body.beaming) effects.beam(body, rocks, situation.settings.rules.beam_range + radius, now);
    if (body === situation.me && this.rig.inCockpit) return;
    if (lens.pixelsAcross(radius, position) < leastModelPixels) {
      effects.spot(position, radius, livery, sort === "rock" ? 0.25 : 0.7);
      return;
    }
    const model = modelOf(body, sort);
    this.slices.add(model, position, 1.3 * radius, radius, livery, this.hitAt.has(body.id) ? 0.5 : 0, facing);
    if (model.nozzles.length > 0) effects.flames(body, model, this.powerOf(body));
  }

  /** Thrust is not streamed, so speed along the nose stands in for it. */
  private powerOf(body: Body): number {
    const { situation } = this;
    if (body.hidden) return 1;
    const ahead = forward
      .clone()
      .applyQuaternion(body.facing)
      .dot(situation.around.velocity.clone().add(body.velocity));
    return clamp(Math.max(ahead / 200, body === situation.me ? this.helm.surge / 100 : 0), 0, 1);
  }

  /** As it would look from close by, on the line from the flown ship. */
  private drawTarget(): void {
    const { renderer, situation, targetView } = this;
    const { target } = situation;
    const { left, bottom, width, height } = element("target-view").getBoundingClientRect();
    if (!target || height === 0) return;
    const lens = Object.assign(targetView.lens, { width, height });
    const way = target.position.clone().normalize();
    const upright = situation.me?.facing ?? this.lens.facing;
    lens.facing.setFromUnitVectors(forward.clone().applyQuaternion(upright), way).multiply(upright);
    lens.position.copy(target.position).addScaledVector(way, -2.1 * target.radius);
    const { position, radius, facing } = target;
    targetView.add(
      modelOf(target, situation.sortOf(target)),
      position,
      1.3 * radius,
      radius,
      liveryOf(target, situation),
      0,
      facing,
    );
    this.overlay.erase(left, bottom - height, width, height);
    const frame = [left, innerHeight - bottom, width, height] as const;
    renderer.setViewport(...frame);
    renderer.setScissor(...frame);
    renderer.setScissorTest(true);
    renderer.setClearColor(0x0a1626);
    renderer.clear();
    targetView.render(renderer);
    renderer.setScissorTest(false);
  }
}
