// The presenter that draws: space in depth slices, the target in its own small view, and the marks over both.
import type { Presenter } from "@myriad/web/shell";
import { type Body, type CameraRig, DepthSlices, SpaceCamera } from "@myriad/web/space";
import { element } from "@myriad/web/ui";
import { clamp } from "@myriad/web/util";
import { Quaternion, Vector3, WebGLRenderer } from "three";
import { Overlay } from "../hud/overlay";
import type { FlightControls } from "../input/flight_controls";
import type { GameEvent } from "../state/events";
import type { World } from "../state/world";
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

export class Picture implements Presenter<GameEvent> {
  readonly renderer: WebGLRenderer;
  private readonly slices: DepthSlices;
  private readonly effects: Effects;
  private readonly overlay: Overlay;
  private readonly globes = new Globes();
  private readonly targetView = new DepthSlices(new SpaceCamera());
  private readonly hitAt = new Map<string, number>();
  private drawnAt = 0;

  constructor(
    context: WebGL2RenderingContext,
    private readonly world: World,
    private readonly flight: FlightControls,
    private readonly camera: SpaceCamera,
    private readonly rig: CameraRig,
  ) {
    this.renderer = new WebGLRenderer({ canvas: context.canvas, context });
    this.renderer.autoClear = false;
    this.slices = new DepthSlices(camera);
    this.slices.sky.add(...fixedSky(Math.min(devicePixelRatio, mostPixelRatio)), this.globes.mesh);
    this.effects = new Effects(this.slices);
    this.overlay = new Overlay(element("overlay"), world, flight, camera, rig);
  }

  notice(event: GameEvent): void {
    if (event.kind === "destroyed") this.effects.explode(event.body, this.world.tracker.velocity);
    if (event.kind === "hit") this.hitAt.set(event.body.id, performance.now());
  }

  clear(): void {
    this.effects.clear();
  }

  frame(now: number): void {
    const { world, renderer, camera } = this;
    const { tracker, settings } = world;
    const seconds = clamp((now - this.drawnAt) / 1000, 0, longestFrameSeconds);
    this.drawnAt = now;
    for (const [id, at] of this.hitAt) if (now > at + flashMs) this.hitAt.delete(id);
    tracker.advanceTo(now);
    const ratio = this.fitWindow();
    this.moveCamera(now, seconds);

    const sun = tracker.sky[settings.celestials.findIndex(({ kind }) => kind === "star")] ?? forward;
    lighting.toSun.value.copy(sun).normalize();
    lighting.pixel.value = 1 / (camera.focalLength * ratio);
    this.globes.list(settings.celestials, tracker.sky, world.homeWorld, sun, camera);
    const rocks = world.contacts("rock");
    const isShown = (body: Body) => (body === world.me ? !world.isDocked : !body.hidden && !body.destroyed);
    for (const body of tracker.bodies) if (isShown(body)) this.list(body, rocks, now);
    this.effects.advance(seconds, tracker.velocity);

    renderer.setViewport(0, 0, camera.width, camera.height);
    renderer.setClearColor(0);
    renderer.clear();
    this.slices.render(renderer);
    this.overlay.draw(ratio, this.hitAt.has(world.me?.id ?? ""));
    this.drawTarget();
  }

  private fitWindow(): number {
    const { renderer } = this;
    const ratio = Math.min(devicePixelRatio, mostPixelRatio);
    const { width, height } = Object.assign(this.camera, { width: innerWidth, height: innerHeight });
    const canvas = renderer.domElement;
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
      renderer.setDrawingBufferSize(width, height, ratio);
    }
    return ratio;
  }

  private moveCamera(now: number, seconds: number): void {
    const { me, isDocked, station } = this.world;
    if (me && !isDocked) {
      this.rig.follow(this.camera, me.facing, me.radius, seconds);
      return;
    }
    const circling = new Quaternion().setFromAxisAngle(up, 2 * Math.PI * now * dockedTurnsPerMs);
    this.rig.follow(this.camera, circling, 0.7 * (station?.radius ?? 300), seconds, true);
  }

  private list(body: Body, rocks: readonly Body[], now: number): void {
    const { world, effects, camera } = this;
    const { position, radius, facing } = body;
    const [type, livery] = [world.typeOf(body), liveryOf(body, world)];
    if (type === "bolt") {
      effects.bolt(body, livery);
      return;
    }
    if (body.beaming) effects.beam(body, rocks, world.settings.rules.beam_range + radius, now);
    if (body === world.me && this.rig.inCockpit) return;
    if (camera.pixelsAcross(radius, position) < leastModelPixels) {
      effects.spot(position, radius, livery, type === "rock" ? 0.25 : 0.7);
      return;
    }
    const model = modelOf(body, type);
    this.slices.add(model, position, 1.3 * radius, radius, livery, this.hitAt.has(body.id) ? 0.5 : 0, facing);
    if (model.nozzles.length > 0) effects.flames(body, model, this.powerOf(body));
  }

  /** Thrust is not streamed, so speed along the nose stands in for it. */
  private powerOf(body: Body): number {
    const { world } = this;
    if (body.hidden) return 1;
    const ahead = forward.clone().applyQuaternion(body.facing).dot(world.tracker.velocity.clone().add(body.velocity));
    return clamp(Math.max(ahead / 200, body === world.me ? this.flight.surge / 100 : 0), 0, 1);
  }

  /** As it would look from close by, on the line from the flown ship. */
  private drawTarget(): void {
    const { renderer, world, targetView } = this;
    const { target } = world;
    const { left, bottom, width, height } = element("target-view").getBoundingClientRect();
    if (!target || height === 0) return;
    const camera = Object.assign(targetView.camera, { width, height });
    const way = target.position.clone().normalize();
    const upright = world.me?.facing ?? this.camera.facing;
    camera.facing.setFromUnitVectors(forward.clone().applyQuaternion(upright), way).multiply(upright);
    camera.position.copy(target.position).addScaledVector(way, -2.1 * target.radius);
    const { position, radius, facing } = target;
    targetView.add(
      modelOf(target, world.typeOf(target)),
      position,
      1.3 * radius,
      radius,
      liveryOf(target, world),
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
