// Frontier on the screen: it joins the world, and keeps the picture, the minimap and the panels current.
import { AccountPanel } from "@myriad/account_panel";
import { Camera } from "@myriad/camera";
import { CameraControls } from "@myriad/camera_controls";
import { Cast } from "@myriad/cast";
import { Connection, type Listener } from "@myriad/connection";
import { darkness, Fog } from "@myriad/draw/fog";
import { TerrainLayer } from "@myriad/draw/terrain_layer";
import { Land } from "@myriad/land";
import { type Message, type Status, stepsPerTile, type Update } from "@myriad/messages";
import { Minimap } from "@myriad/minimap";
import { css } from "@myriad/palette";
import { Relief } from "@myriad/relief";
import { Selection } from "@myriad/selection";
import { readSightings } from "@myriad/snapshot";
import { Scene, type WebGLRenderer } from "three";
import { Brushes } from "./brushes";
import { Controls } from "./controls";
import { Effects } from "./effects";
import { announce, element, showFigures, showReply, showSpeed, write } from "./hud";
import { mapColour, regionShape, terrainMaterial } from "./terrain";
import { drawUnits } from "./units";

const longestFrameMs = 100;
const mostPixelRatio = 2;

export class View implements Listener {
  private readonly connection = new Connection(this);
  private readonly account = new AccountPanel(element("account"), this.connection);
  readonly land = new Land();
  private readonly relief = new Relief(this.land);
  readonly camera = new Camera(this.land, this.relief);
  private readonly brushes = new Brushes(this.camera, this.relief);
  private readonly effects = new Effects(this.brushes);
  readonly cast = new Cast(this.effects);
  readonly selection = new Selection(this.cast, this.camera);
  private readonly fog = new Fog(this.land);
  private readonly uniforms = { fogMap: { value: this.fog.texture }, seconds: { value: 0 } };
  private readonly terrain = new TerrainLayer(this.land, terrainMaterial(this.uniforms), (plot) =>
    regionShape(this.land, this.relief, plot),
  );
  private readonly scene = new Scene().add(this.terrain.group, ...this.brushes.all.map(({ mesh }) => mesh));
  private readonly cameraControls: CameraControls;
  private readonly controls: Controls;
  private readonly minimap: Minimap;
  status?: Status;
  private hasFoundArmy = false;
  private drawnAt = 0;

  constructor(readonly renderer: WebGLRenderer) {
    const { camera, cast, land, selection, effects } = this;
    const send = this.connection.send.bind(this.connection);
    this.cameraControls = new CameraControls(camera, renderer.domElement);
    this.controls = new Controls(renderer.domElement, { camera, cast, land, selection, effects, send });
    const press = this.controls.press.bind(this.controls);
    this.minimap = new Minimap(element("minimap"), { land, cast, camera, colourOf: mapColour, press });
    renderer.setClearColor(css(darkness));
    addEventListener("resize", () => this.resize());
    this.resize();
    renderer.setAnimationLoop(() => this.draw(performance.now()));
  }

  joined(resumed: boolean, name: string): void {
    write("trouble", "");
    showSpeed(100);
    this.account.joined(name);
    if (resumed) return;
    this.land.forget();
    this.terrain.forget();
    this.selection.choose([]);
    this.hasFoundArmy = false;
  }

  shutOut(reason: string): void {
    this.trouble("");
    this.account.shutOut(reason);
  }

  told(message: Message): void {
    if (message.type === "announcement") announce(String(message.text));
    else if (message.type === "dilation") showSpeed(Number(message.percent));
    else this.account.answered(message);
  }

  trouble(text: string): void {
    write("trouble", text);
    element("readout").hidden = true;
  }

  update(update: Update): void {
    const { status } = update;
    const sightings = readSightings(update.entities, status.names);
    const living = sightings.filter(({ dying }) => !dying);
    const own = living.filter(({ owner }) => owner === status.player);
    this.status = status;
    this.selection.player = this.effects.player = status.player;
    this.land.take(update);
    this.land.look(own, status.sightSteps / stepsPerTile);
    this.cast.observe(sightings, status.tick, 1000 / status.ticksPerSecond, performance.now());
    if (!this.hasFoundArmy && own.length > 0) {
      this.hasFoundArmy = true;
      this.controls.lookAtArmy();
    }
    for (const reply of update.replies) showReply(reply);
    showFigures(update, living.length, own.length);
    this.controls.refresh();
  }

  private resize(): void {
    this.renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, mostPixelRatio));
    this.camera.resize(innerWidth, innerHeight);
  }

  private draw(now: number): void {
    if (!this.status) return;
    this.cameraControls.advance(Math.min(now - this.drawnAt, longestFrameMs));
    this.drawnAt = now;
    this.uniforms.seconds.value = (now / 1000) % (20 * Math.PI);
    this.fog.centreOn(this.camera.origin);
    this.terrain.show(this.camera);
    this.cast.moveTo(now);
    drawUnits(this.brushes, this.camera, this.cast.actors.values(), this.selection, this.controls.hovered(), now);
    this.effects.draw(now);
    for (const batch of this.brushes.all) batch.commit();
    this.renderer.render(this.scene, this.camera.lens);
    this.minimap.draw(this.selection.player, now);
  }
}
