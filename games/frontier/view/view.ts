// The world as the player sees it: the land, the fog, and everything that is in sight or remembered.
import { Camera } from "@myriad/camera";
import { type Actor, Cast } from "@myriad/cast";
import { darkness, Fog } from "@myriad/draw/fog";
import { TerrainLayer } from "@myriad/draw/terrain_layer";
import { centreOf, distance, type Spot, spotOf } from "@myriad/grid";
import { Land } from "@myriad/land";
import { Landmarks } from "@myriad/landmarks";
import { Memories, mostKeptPlots } from "@myriad/memories";
import { type Status, stepsPerTile, type Update } from "@myriad/messages";
import type { Blip } from "@myriad/minimap";
import { css, rgb } from "@myriad/palette";
import { Relief } from "@myriad/relief";
import { type Presence, Selection } from "@myriad/selection";
import { readSightings, type Sighting } from "@myriad/snapshot";
import { Scene, type WebGLRenderer } from "three";
import { holySite } from "./catalogue";
import { ActorPainter } from "./look/actors";
import { Brushes } from "./look/brushes";
import { Effects } from "./look/effects";
import { paint } from "./look/model";
import { drawBeacon, drawPreview, drawRallies } from "./look/plans";
import { regionShape, terrainMaterial } from "./look/terrain";
import type { Preview } from "./orders";
import { Realm } from "./realm";

const mostPixelRatio = 2;
const msBetweenSaves = 5000;
const beaconBlip = rgb(0xffe000);
const depositBlips = { food: paint.fruit, wood: paint.plank, gold: paint.gold };

export class View {
  readonly realm = new Realm();
  readonly land = new Land();
  readonly landmarks = new Landmarks();
  private readonly relief = new Relief(this.land);
  readonly camera = new Camera(this.land, this.relief);
  private readonly fog = new Fog(this.land);
  private readonly uniforms = { fogMap: { value: this.fog.texture }, seconds: { value: 0 } };
  private readonly brushes = new Brushes(this.camera, this.relief, this.realm, this.uniforms);
  readonly effects = new Effects(this.brushes, this.realm);
  readonly cast = new Cast({
    struck: (striker, target) => this.effects.struck(striker, target),
    died: (actor) => this.effects.died(actor),
    hurt: (actor) => this.onHurt(actor),
  });
  readonly selection = new Selection(this.cast, this.camera, this.realm.teams, (actor) => this.presenceOf(actor));
  private readonly painter = new ActorPainter(this.brushes, this.camera, this.realm, this.selection);
  private readonly terrain = new TerrainLayer(this.land, terrainMaterial(this.uniforms), (plot) =>
    regionShape(this.land, this.relief, plot),
  );
  private readonly scene = new Scene().add(this.terrain.group, ...this.brushes.all.map(({ mesh }) => mesh));
  private readonly memories = new Memories();
  /** Under which what is explored is kept, once what was kept before has been read. */
  private memory = { key: "", recalled: false, savedAt: 0 };
  status?: Status;
  /** How many entities the client holds, in sight or not. */
  known = 0;
  /** False for a spectator and in a replay. */
  commanding = true;
  beacon?: Spot;
  onHurt: (actor: Actor) => void = () => {};
  private hasLooked = false;

  constructor(readonly renderer: WebGLRenderer) {
    renderer.setClearColor(css(darkness));
    addEventListener("resize", () => this.resize());
    addEventListener("visibilitychange", () => this.save());
    this.resize();
  }

  /** Forgets the world, which the player has left. */
  leave(): void {
    this.save();
    this.status = this.beacon = undefined;
    this.memory = { key: "", recalled: false, savedAt: 0 };
    this.hasLooked = false;
    for (const part of [this.land, this.terrain, this.realm]) part.forget();
    for (const part of [this.landmarks, this.cast, this.selection, this.effects]) part.clear();
  }

  /** `place` names the world or the room. Ticks pass at `speed` percent of the usual rate. */
  update(update: Update, place: string, speed: number): void {
    const { status } = update;
    const { realm, land } = this;
    if (this.status && status.mode !== "world") this.notePerspective(this.status, status);
    const sightings = readSightings(update.entities, status.names);
    this.status = status;
    this.known = sightings.length;
    realm.take(update, sightings);
    land.take(update);
    const onlookers = sightings.filter(({ owner, dying }) => realm.teams.isFriend(owner) && !dying);
    if (status.player === 0) land.revealAll();
    else land.look(onlookers, status.sightSteps / stepsPerTile);
    const fixed = sightings.filter(({ kind }) => realm.catalogue.isFixed(kind));
    this.landmarks.observe(fixed, (spot) => land.visibility(spot) === 255);
    this.cast.observe(sightings, status.tick, (realm.tickMs * 100) / speed, performance.now());
    if (!this.hasLooked) this.lookAtStart();
    if (this.commanding) this.keepMemory(`${place} ${status.seed} ${status.player}`, status.tick);
  }

  /** Their centre may be empty ground, so at the one nearest to it. */
  lookAt(spots: readonly Spot[]): void {
    if (spots.length === 0) return;
    const centre = centreOf(spots);
    const { x, y } = spots.reduce((best, spot) => (distance(spot, centre) < distance(best, centre) ? spot : best));
    this.camera.lookAt({ x, y });
  }

  *blips(): Iterable<Blip> {
    const { catalogue, teams } = this.realm;
    const site = (spot: Spot, holder: number) => {
      return { spot, colour: holder === 0 ? paint.marble : teams.colourOf(holder), width: 2, notable: true };
    };
    for (const position of catalogue.settings.holy_sites)
      if (this.status?.mode !== "world") yield site(spotOf(position), 0);
    for (const actor of [...this.landmarks.remembered(), ...this.cast.actors.values()]) {
      const { kind, owner, radius, banner } = actor.latest;
      const resource = catalogue.deposit(kind)?.resource;
      if (kind === holySite) yield site(actor, banner);
      else if (resource) yield { spot: actor, colour: depositBlips[resource], width: 2 };
      else if (!catalogue.spell(kind)) yield { spot: actor, colour: teams.colourOf(owner), width: 2 * radius };
    }
    if (this.beacon) yield { spot: this.beacon, colour: beaconBlip, width: 2, notable: true };
  }

  draw(now: number, hovered?: Actor, preview?: Preview): void {
    const { brushes, realm } = this;
    this.uniforms.seconds.value = (now / 1000) % (20 * Math.PI);
    this.fog.centreOn(this.camera.origin);
    this.terrain.show(this.camera);
    this.cast.moveTo(now);
    this.painter.draw([...this.landmarks.remembered(), ...this.cast.actors.values()], hovered, now);
    drawRallies(brushes, realm, this.selection, now);
    if (preview) drawPreview(brushes, realm, preview);
    if (this.beacon) drawBeacon(brushes, this.beacon, now);
    this.effects.draw(now);
    for (const batch of brushes.all) batch.commit();
    this.renderer.render(this.scene, this.camera.lens);
  }

  private presenceOf({ latest: { kind } }: Actor): Presence {
    const { catalogue } = this.realm;
    return catalogue.spell(kind) ? "intangible" : catalogue.isFixed(kind) ? "fixed" : "mobile";
  }

  /** Another's eyes, or an earlier time, must not inherit what was explored. */
  private notePerspective(before: Status, now: Status): void {
    if (before.epoch !== now.epoch) this.cast.clear();
    if (before.player === now.player && (this.commanding || now.tick >= before.tick)) return;
    this.land.unexplore();
    this.landmarks.clear();
    this.realm.forget();
    if (before.player !== now.player && now.player !== 0) this.hasLooked = false;
  }

  private lookAtStart(): void {
    const { own, catalogue, teams } = this.realm;
    const isHall = ({ kind }: Sighting) => kind === catalogue.settings.realm.hall;
    const [home = catalogue.settings.centre] = catalogue.settings.homes;
    const spots = teams.viewer === 0 ? [spotOf(home)] : own.some(isHall) ? own.filter(isHall) : own;
    this.lookAt(spots);
    this.hasLooked = spots.length > 0;
  }

  private keepMemory(key: string, tick: number): void {
    if (performance.now() > this.memory.savedAt + msBetweenSaves) this.save();
    if (key === this.memory.key) return;
    const memory = { key, recalled: false, savedAt: 0 };
    this.memory = memory;
    this.memories.load(key).then((kept) => {
      memory.recalled = true;
      // One from the future belongs to an earlier world that had the same seed.
      if (!kept || this.memory !== memory || kept.tick > tick) return;
      this.land.recall(kept.plots);
      this.landmarks.recall(kept.landmarks);
    });
  }

  private save(): void {
    const { key, recalled } = this.memory;
    if (!recalled || !this.commanding) return;
    this.memory.savedAt = performance.now();
    const plots = this.land.keepsakes(mostKeptPlots);
    this.memories.save({ key, tick: this.realm.tick, plots, landmarks: this.landmarks.all() });
  }

  private resize(): void {
    this.renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, mostPixelRatio));
    this.camera.resize(innerWidth, innerHeight);
  }
}
