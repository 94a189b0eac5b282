// The world as the player knows it: the land, the fog, and everything that is in sight or remembered. Presenters
// turn it into pictures, sounds and words.
import { paint, rgb } from "@myriad/web/draw";
import {
  Actor,
  ActorTracker,
  type Blip,
  Camera,
  Cursor,
  centreOf,
  distance,
  ExplorationStore,
  Heightmap,
  isWithin,
  Landmarks,
  mostStoredChunks,
  type Presence,
  Selection,
  type Spot,
  spotOf,
  TileMap,
} from "@myriad/web/map";
import { readSightings, type Sighting, type Status, stepsPerTile, type Update } from "@myriad/web/net";
import { Presenters } from "@myriad/web/shell";
import { holySite, isCave, isItem } from "./catalogue";
import type { GameEvent } from "./events";
import { Realm } from "./realm";

const msBetweenSaves = 5000;
const beaconBlip = rgb(0xffe000);
const depositBlips = { food: paint.fruit, wood: paint.plank, gold: paint.gold };

export class View {
  readonly realm = new Realm();
  readonly tileMap = new TileMap();
  readonly landmarks = new Landmarks();
  readonly heightmap = new Heightmap(this.tileMap);
  readonly camera = new Camera(this.tileMap, this.heightmap);
  readonly cursor = new Cursor(this.camera);
  readonly presenters = new Presenters<GameEvent>();
  readonly tracker = new ActorTracker({
    struck: (actor, target) => this.presenters.notice({ type: "struck", actor, target }),
    died: (actor) => this.presenters.notice({ type: "died", actor }),
    hurt: (actor) => this.presenters.notice({ type: "hurt", actor }),
  });
  readonly selection = new Selection(this.tracker, this.camera, this.realm.teams, (actor) => this.presenceOf(actor));
  private readonly explorations = new ExplorationStore();
  /** Under which what is explored is kept, once what was kept before has been read. */
  private stored = { key: "", restored: false, savedAt: 0 };
  /** The account's labels, by which what it has explored is stored. */
  account: string[] = [];
  status?: Status;
  /** How many entities the client holds, in sight or not. */
  known = 0;
  /** False for a spectator and in a replay. */
  commanding = true;
  beacon?: Spot;
  objective = "";
  /** What the indicator points to. */
  target?: Spot;
  /** Where the view began, unless the realm has a home. */
  private start: Spot = { x: 0, y: 0 };
  /** A unit that is on its way to another map, which the view goes to once it is there. */
  private traveller?: { id: bigint; to: Spot };
  private hasLooked = false;

  constructor() {
    addEventListener("resize", () => this.resize());
    addEventListener("visibilitychange", () => this.save());
    this.resize();
  }

  /** Places are told by the way to them from here. */
  get home(): Spot {
    return this.realm.affairs ? spotOf(this.realm.affairs.home) : this.start;
  }

  /** Forgets the world, which the player has left. */
  leave(): void {
    this.save();
    this.status = this.beacon = this.target = this.traveller = this.cursor.held = undefined;
    this.stored = { key: "", restored: false, savedAt: 0 };
    this.hasLooked = false;
    for (const part of [this.tileMap, this.realm]) part.forget();
    for (const part of [this.landmarks, this.tracker, this.selection, this.presenters]) part.clear();
  }

  /** `place` names the world or the room. Ticks pass at `speed` percent of the usual rate. */
  update(update: Update, place: string, speed: number): void {
    const { status } = update;
    const { realm, tileMap } = this;
    if (this.status && status.mode !== "world") this.notePerspective(this.status, status);
    const sent = readSightings(update.entities, status.names);
    // What an operator has granted has an owner, but anyone may take such an item or enter such a cave.
    const sightings = sent.map((one) => (isItem(one.kind) || isCave(one.kind) ? { ...one, owner: 0 } : one));
    this.status = status;
    this.known = sightings.length;
    realm.take(update, sightings);
    tileMap.take(update);
    tileMap.innerMaps = realm.inventory.maps.map(({ origin, width, height }) => {
      return { left: spotOf(origin).x, top: spotOf(origin).y, width, height };
    });
    const onlookers = sent.filter(({ owner, dying }) => realm.teams.isFriend(owner) && !dying);
    if (status.player === 0) tileMap.revealAll();
    else tileMap.look(onlookers, status.sightSteps / stepsPerTile);
    const fixed = sightings.filter(({ kind }) => realm.catalogue.isFixed(kind));
    this.landmarks.observe(fixed, (spot) => tileMap.visibility(spot) === 255 || !tileMap.isOnAMap(spot));
    this.tracker.observe(sightings, status.tick, (realm.tickMs * 100) / speed, performance.now());
    if (!this.hasLooked) this.lookAtStart();
    if (this.commanding) this.keepExplored(`${place} ${status.seed} ${status.player}`, status.tick);
    this.cursor.follow((id) => this.find(id));
    this.meetTraveller();
    if (this.target instanceof Actor) this.keepTarget(this.target);
  }

  /** Goes with a unit that has been put down on another map, if it is selected. */
  travelWith(id: bigint, to: Spot): void {
    if (this.selection.includes(id) && !isWithin(to, this.camera.map)) this.traveller = { id, to };
  }

  /** Between ticks. */
  interpolate(now: number): void {
    this.tracker.moveTo(now);
    this.cursor.follow((id) => this.find(id));
  }

  /** Gives the outcome of something that the player did. */
  tell(text: string): void {
    this.presenters.notice({ type: "answered", text });
  }

  /** In sight or remembered. */
  things(): Actor[] {
    return [...this.landmarks.remembered(), ...this.tracker.actors.values()];
  }

  thingAtCursor(): Actor | undefined {
    const { spot, held } = this.cursor;
    if (held) return held;
    const gap = ({ x, y, latest }: Actor) => Math.max(Math.abs(x - spot.x), Math.abs(y - spot.y)) - latest.radius;
    const reach = { mobile: 0.25, fixed: 0, intangible: Number.NEGATIVE_INFINITY };
    const there = this.things().filter((thing) => gap(thing) < reach[this.presenceOf(thing)]);
    return there.sort((a, b) => distance(a, spot) - distance(b, spot))[0];
  }

  /** Their centre may be empty ground, so at the one nearest to it. */
  lookAt(spots: readonly Spot[]): void {
    if (spots.length === 0) return;
    const centre = centreOf(spots);
    const nearest = spots.reduce((best, spot) => (distance(spot, centre) < distance(best, centre) ? spot : best));
    this.cursor.moveTo(nearest, nearest instanceof Actor ? nearest : undefined);
  }

  *blips(): Iterable<Blip> {
    const { catalogue, teams } = this.realm;
    const site = (spot: Spot, holder: number) => {
      return { spot, colour: holder === 0 ? paint.marble : teams.colourOf(holder), width: 2, notable: true };
    };
    for (const position of catalogue.settings.holy_sites)
      if (this.status?.mode !== "world") yield site(spotOf(position), 0);
    for (const actor of this.things()) {
      const { kind, owner, radius, banner } = actor.latest;
      const resource = catalogue.deposit(kind)?.resource;
      if (kind === holySite) yield site(actor, banner);
      else if (isCave(kind) || isItem(kind))
        yield { spot: actor, colour: paint.flame, width: 1, notable: isCave(kind) };
      else if (resource) yield { spot: actor, colour: depositBlips[resource], width: 2 };
      else if (!catalogue.spell(kind)) yield { spot: actor, colour: teams.colourOf(owner), width: 2 * radius };
    }
    if (this.beacon) yield { spot: this.beacon, colour: beaconBlip, width: 2, notable: true };
  }

  private find(id: bigint): Actor | undefined {
    return this.tracker.actors.get(id) ?? this.landmarks.findRemembered(id);
  }

  private meetTraveller(): void {
    const { traveller, tileMap } = this;
    const actor = traveller && this.tracker.actors.get(traveller.id);
    if (!actor || !tileMap.isOnAMap(traveller.to) || !isWithin(actor.latest, tileMap.mapAt(traveller.to))) return;
    this.traveller = undefined;
    this.cursor.moveTo(actor, actor);
    this.tell(isWithin(actor.latest, tileMap.mainMap) ? "Out of the cave" : "In the cave");
  }

  private keepTarget({ latest }: Actor): void {
    this.target = this.find(latest.id);
    if (!this.target) this.presenters.notice({ type: "announced", topic: "target", text: "Target lost." });
  }

  private presenceOf({ latest: { kind } }: Actor): Presence {
    const { catalogue } = this.realm;
    return catalogue.spell(kind) ? "intangible" : catalogue.isFixed(kind) ? "fixed" : "mobile";
  }

  /** Another's eyes, or an earlier time, must not inherit what was explored. */
  private notePerspective(before: Status, now: Status): void {
    if (before.epoch !== now.epoch) this.tracker.clear();
    if (before.player === now.player && (this.commanding || now.tick >= before.tick)) return;
    this.tileMap.unexplore();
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
    this.start = this.cursor.spot;
    this.hasLooked = spots.length > 0;
  }

  private keepExplored(world: string, tick: number): void {
    const [key, ...formerKeys] = [...this.account.map((label) => `${world} ${label}`), world];
    if (performance.now() > this.stored.savedAt + msBetweenSaves) this.save();
    if (key === this.stored.key) return;
    const stored = { key, restored: false, savedAt: 0 };
    this.stored = stored;
    this.explorations.load(key, ...formerKeys).then((kept) => {
      stored.restored = true;
      // One from the future belongs to an earlier world that had the same seed.
      if (!kept || this.stored !== stored || kept.tick > tick) return;
      this.tileMap.restore(kept.plots);
      this.landmarks.restore(kept.landmarks);
    });
  }

  private save(): void {
    const { key, restored } = this.stored;
    if (!restored || !this.commanding) return;
    this.stored.savedAt = performance.now();
    const plots = this.tileMap.exploredChunks(mostStoredChunks);
    this.explorations.save({ key, tick: this.realm.tick, plots, landmarks: this.landmarks.all() });
  }

  private resize(): void {
    this.camera.resize(innerWidth, innerHeight);
  }
}
