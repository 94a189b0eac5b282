// The presenter that draws the world in 3D.
import { chunkGeometry, Fog, rgb, TerrainLayer, terrainMaterial } from "@myriad/web/draw";
import type { Actor } from "@myriad/web/map";
import type { Presenter } from "@myriad/web/shell";
import { Scene, type WebGLRenderer } from "three";
import { cueOf } from "../audio/art_cues";
import type { Preview } from "../input/orders";
import type { GameEvent } from "../state/events";
import type { View } from "../state/view";
import { ActorPainter } from "./actors";
import { Batches } from "./batches";
import { Effects } from "./effects";
import { drawBeacon, drawCursor, drawPreview, drawRallies } from "./overlays";

const [peaceful, warlike, busy] = [0xffffff, 0xff7a33, 0xffd24a].map(rgb);
const marks = { attack: warlike, attack_move: warlike, patrol: warlike, gather: busy, repair: busy };

interface Pointing {
  hovered(): Actor | undefined;
  preview(): Preview | undefined;
}

export class Picture implements Presenter<GameEvent> {
  private readonly fog: Fog;
  private readonly seconds = { value: 0 };
  private readonly batches: Batches;
  private readonly effects: Effects;
  private readonly painter: ActorPainter;
  private readonly terrain: TerrainLayer;
  private readonly scene = new Scene();

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly view: View,
    private readonly pointing: Pointing,
  ) {
    const { tileMap, camera, heightmap, realm, selection } = view;
    this.fog = new Fog(tileMap);
    const uniforms = { fogMap: { value: this.fog.texture }, seconds: this.seconds };
    this.batches = new Batches(camera, heightmap, realm, uniforms);
    this.effects = new Effects(this.batches, realm);
    this.painter = new ActorPainter(this.batches, camera, realm, selection);
    this.terrain = new TerrainLayer(tileMap, terrainMaterial(uniforms), (plot) =>
      chunkGeometry(tileMap, heightmap, plot),
    );
    this.scene.add(this.terrain.mesh, this.batches.art.group, ...this.batches.all.map(({ mesh }) => mesh));
  }

  frame(now: number): void {
    const { batches, view, pointing } = this;
    const { realm, camera } = view;
    const preview = pointing.preview();
    this.seconds.value = (now / 1000) % (20 * Math.PI);
    this.fog.centreOn(camera.origin);
    this.terrain.show(camera);
    this.painter.draw(view.things(), pointing.hovered(), now);
    drawRallies(batches, realm, view.selection, now);
    if (preview) drawPreview(batches, realm, preview);
    if (view.beacon) drawBeacon(batches, view.beacon, now);
    if (view.cursor.inUse) drawCursor(batches, view.cursor.spot);
    this.effects.draw(now);
    batches.art.commit(now);
    for (const batch of batches.all) batch.commit();
    this.renderer.render(this.scene, camera.perspective);
  }

  notice(event: GameEvent): void {
    const cue = cueOf(event);
    if (cue) this.batches.art.show(cue.event, cue.spot ?? this.view.cursor.spot);
    if (event.type === "struck") this.effects.struck(event.actor, event.target);
    if (event.type === "died") this.effects.died(event.actor);
    if (event.type === "ordered")
      this.effects.mark(event.goal, marks[event.command.type as keyof typeof marks] ?? peaceful);
  }

  clear(): void {
    this.terrain.forget();
    this.effects.clear();
    this.batches.art.clear();
  }
}
