// The presenter that draws any game on a map: its ground, and each entity as its art or as a plain shape.
import { Scene as Stage, type WebGLRenderer } from "three";
import type { ShapeName } from "../art/manifest";
import { ArtPainter } from "../art/painter";
import { Batch } from "../draw/batch";
import { rgb } from "../draw/colours";
import { Fog } from "../draw/fog";
import { bars, drawOrder, groundMarks } from "../draw/marks";
import { modelMaterial } from "../draw/materials";
import { geometryOf, heightOf } from "../draw/model";
import { chunkGeometry, terrainMaterial } from "../draw/terrain";
import { TerrainLayer } from "../draw/terrain_layer";
import type { Actor } from "../map/actors";
import type { Spot } from "../map/grid";
import type { Presenter } from "../shell/presenter";
import { clamp } from "../util/math";
import { numberOf } from "./descriptions";
import type { Cue, Scene } from "./scene";
import { shapes } from "./shapes";
import type { Game } from "./types";

const [shadow, white, gold, healthy] = [0x0c1408, 0xffffff, 0xffd24a, 0x9df0b4].map(rgb);
const wildColours = [0xf2efe8, 0xc98a4b, 0x8d6ec9, 0xe8c547, 0xd9605a, 0x6f7885].map(rgb);
const [swingMs, flashMs] = [320, 160];
const leastRadius = 0.2;

export class Picture implements Presenter<Cue> {
  private readonly stage = new Stage();
  private readonly seconds = { value: 0 };
  private readonly ground = groundMarks();
  private readonly bars = bars();
  private readonly figures = new Map<string, { batch: Batch; height: number }>();
  private readonly batches = [this.ground, this.bars];
  private readonly fog: Fog;
  private readonly terrain: TerrainLayer;
  private readonly painter: ArtPainter;

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly scene: Scene,
    private readonly drawn: Record<string, Game["drawn"][string]>,
  ) {
    const { tileMap, heightmap, art } = scene;
    this.fog = new Fog(tileMap);
    const uniforms = { fogMap: { value: this.fog.texture }, seconds: this.seconds };
    const material = modelMaterial("figure", uniforms);
    for (const [name, model] of Object.entries(shapes)) {
      const batch = new Batch(geometryOf(model), material, drawOrder.figures);
      this.figures.set(name, { batch, height: heightOf(model) });
      this.batches.push(batch);
    }
    this.terrain = new TerrainLayer(tileMap, terrainMaterial(uniforms), (chunk) =>
      chunkGeometry(tileMap, heightmap, chunk),
    );
    this.painter = new ArtPainter(art, (spot) => this.footOf(spot));
    this.stage.add(this.terrain.mesh, this.painter.group, ...this.batches.map(({ mesh }) => mesh));
  }

  frame(now: number): void {
    const { camera, tracker } = this.scene;
    this.seconds.value = (now / 1000) % (20 * Math.PI);
    this.fog.centreOn(camera.origin);
    this.terrain.show(camera);
    for (const actor of tracker.actors.values()) this.draw(actor, now);
    this.painter.commit(now);
    for (const batch of this.batches) batch.commit();
    this.renderer.render(this.stage, camera.perspective);
  }

  notice({ event, actor }: Cue): void {
    this.painter.show(event, actor ?? this.scene.here);
    if (event === "die" && actor) this.painter.fell(actor, this.scene.teams.colourOf(actor.latest.owner));
  }

  clear(): void {
    this.terrain.forget();
    this.painter.clear();
  }

  private draw(actor: Actor, now: number): void {
    const { scene, ground } = this;
    const { kind, owner, banner, health, mostHealth, progress } = actor.latest;
    const radius = Math.max(actor.latest.radius, leastRadius);
    const asset = scene.art.kinds.get(kind);
    const [x, y, z] = this.footOf(actor);
    const team = scene.teams.colourOf(banner || owner);
    const colour = asset?.colour ?? (banner || owner ? team : wildColours[numberOf(kind) % wildColours.length]);
    const flash = 0.55 * clamp(1 - (now - actor.hurtAt) / flashMs, 0, 1);
    const shape: ShapeName = asset?.shape ?? (radius > 1 ? "ring" : owner ? "figure" : "ball");
    let height = this.painter.act(actor, colour, now, flash);
    this.drawn[kind] = asset?.drawnAs ?? "figure";
    const figure = this.figures.get(shape);
    if (height === undefined && figure) {
      const size = 2 * radius * (asset?.scale ?? 1);
      const stride = Math.sin(actor.walked * 5) * actor.gait;
      const swing = Math.sin(Math.PI * clamp((now - actor.struckAt) / swingMs, 0, 1));
      figure.batch.add(x, y, z, actor.facing, colour, flash, size, 0.1 * actor.gait + 0.2 * swing, stride, swing);
      height = figure.height * size;
    }
    if (shape === "ring") ground.add(x, y, z, radius, colour, 0.25);
    else ground.add(x, y, z, radius * 1.4, shadow, 0.35, 0, 0.7);
    const ring = radius + 0.2;
    const rim = actor === scene.target ? gold : actor === scene.me ? white : (banner || owner) !== 0 && team;
    if (rim) ground.add(x, y, z, ring, rim, 0.9, 1 - 0.08 / ring);
    const [top, halfWidth] = [y + (height ?? 0) + 0.25, clamp(radius, 0.4, 1)];
    if (health < mostHealth) this.bars.add(x, top, z, halfWidth, healthy, 0.9, health / mostHealth);
    if (progress > 0 && progress < 100) this.bars.add(x, top, z, halfWidth, gold, 0.9, progress / 100, 1);
  }

  private footOf({ x, y }: Spot): [x: number, y: number, z: number] {
    const { camera, heightmap } = this.scene;
    return [x - camera.origin.x, heightmap.at(x, y), y - camera.origin.y];
  }
}
