// The presenter that draws the world in 3D.
import type { Actor } from "@myriad/cast";
import { Fog } from "@myriad/draw/fog";
import { regionShape, terrainMaterial } from "@myriad/draw/terrain";
import { TerrainLayer } from "@myriad/draw/terrain_layer";
import { rgb } from "@myriad/palette";
import type { Presenter } from "@myriad/presenter";
import { Scene, type WebGLRenderer } from "three";
import { cueOf } from "../art_cues";
import type { Happening } from "../happening";
import type { Preview } from "../orders";
import type { View } from "../view";
import { ActorPainter } from "./actors";
import { Brushes } from "./brushes";
import { Effects } from "./effects";
import { drawBeacon, drawCursor, drawPreview, drawRallies } from "./plans";

const [peaceful, warlike, busy] = [0xffffff, 0xff7a33, 0xffd24a].map(rgb);
const marks = { attack: warlike, attack_move: warlike, patrol: warlike, gather: busy, repair: busy };

export interface Pointing {
  hovered(): Actor | undefined;
  preview(): Preview | undefined;
}

export class Picture implements Presenter<Happening> {
  private readonly fog: Fog;
  private readonly seconds = { value: 0 };
  private readonly brushes: Brushes;
  private readonly effects: Effects;
  private readonly painter: ActorPainter;
  private readonly terrain: TerrainLayer;
  private readonly scene = new Scene();

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly view: View,
    private readonly pointing: Pointing,
  ) {
    const { land, camera, relief, realm, selection } = view;
    this.fog = new Fog(land);
    const uniforms = { fogMap: { value: this.fog.texture }, seconds: this.seconds };
    this.brushes = new Brushes(camera, relief, realm, uniforms);
    this.effects = new Effects(this.brushes, realm);
    this.painter = new ActorPainter(this.brushes, camera, realm, selection);
    this.terrain = new TerrainLayer(land, terrainMaterial(uniforms), (plot) => regionShape(land, relief, plot));
    this.scene.add(this.terrain.mesh, this.brushes.art.group, ...this.brushes.all.map(({ mesh }) => mesh));
  }

  frame(now: number): void {
    const { brushes, view, pointing } = this;
    const { realm, camera } = view;
    const preview = pointing.preview();
    this.seconds.value = (now / 1000) % (20 * Math.PI);
    this.fog.centreOn(camera.origin);
    this.terrain.show(camera);
    this.painter.draw(view.things(), pointing.hovered(), now);
    drawRallies(brushes, realm, view.selection, now);
    if (preview) drawPreview(brushes, realm, preview);
    if (view.beacon) drawBeacon(brushes, view.beacon, now);
    if (view.cursor.inUse) drawCursor(brushes, view.cursor.spot);
    this.effects.draw(now);
    brushes.art.commit(now);
    for (const batch of brushes.all) batch.commit();
    this.renderer.render(this.scene, camera.lens);
  }

  notice(happening: Happening): void {
    const cue = cueOf(happening);
    if (cue) this.brushes.art.show(cue.event, cue.spot ?? this.view.cursor.spot);
    if (happening.type === "struck") this.effects.struck(happening.actor, happening.target);
    if (happening.type === "died") this.effects.died(happening.actor);
    if (happening.type === "ordered")
      this.effects.mark(happening.goal, marks[happening.command.type as keyof typeof marks] ?? peaceful);
  }

  clear(): void {
    this.terrain.forget();
    this.effects.clear();
    this.brushes.art.clear();
  }
}
