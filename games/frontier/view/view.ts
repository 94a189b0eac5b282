// The world as the player knows it: the land, the fog, and everything that is in sight or remembered. Presenters
// turn it into pictures, sounds and words.
import { Camera } from "@myriad/camera";
import { Actor, Cast } from "@myriad/cast";
import { Cursor } from "@myriad/cursor";
import { paint } from "@myriad/draw/model";
import { centreOf, distance, isWithin, type Spot, spotOf } from "@myriad/grid";
import { Land } from "@myriad/land";
import { Landmarks } from "@myriad/landmarks";
import { Memories, mostKeptPlots } from "@myriad/memories";
import { type Status, stepsPerTile, type Update } from "@myriad/messages";
import type { Blip } from "@myriad/minimap";
import { rgb } from "@myriad/palette";
import { Presenters } from "@myriad/presenter";
import { Relief } from "@myriad/relief";
import { type Presence, Selection } from "@myriad/selection";
import { readSightings, type Sighting } from "@myriad/snapshot";
import { holySite, isCave, isItem } from "./catalogue";
import type { Happening } from "./happening";
import { Realm } from "./realm";

const msBetweenSaves = 5000;
const beaconBlip = rgb(0xffe000);
const depositBlips = { food: paint.fruit, wood: paint.plank, gold: paint.gold };

export class View {
  readonly realm = new Realm();
  readonly land = new Land();
  readonly landmarks = new Landmarks();
  readonly relief = new Relief(this.land);
  readonly camera = new Camera(this.land, this.relief);
  readonly cursor = new Cursor(this.camera);
  readonly presenters = new Presenters<Happening>();
  readonly cast = new Cast({
    struck: (actor, target) => this.presenters.notice({ type: "struck", actor, target }),
    died: (actor) => this.presenters.notice({ type: "died", actor }),
    hurt: (actor) => this.presenters.notice({ type: "hurt", actor }),
  });
  readonly selection = new Selection(this.cast, this.camera, this.realm.teams, (actor) => this.presenceOf(actor));
  private readonly memories = new Memories();
  /** Under which what is explored is kept, once what was kept before has been read. */
  private memory = { key: "", recalled: false, savedAt: 0 };
  /** The account's labels, by which its memories are kept. */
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
    this.memory = { key: "", recalled: false, savedAt: 0 };
    this.hasLooked = false;
    for (const part of [this.land, this.realm]) part.forget();
    for (const part of [this.landmarks, this.cast, this.selection, this.presenters]) part.clear();
  }

  /** `place` names the world or the room. Ticks pass at `speed` percent of the usual rate. */
  update(update: Update, place: string, speed: number): void {
    const { status } = update;
    const { realm, land } = this;
    if (this.status && status.mode !== "world") this.notePerspective(this.status, status);
    const sent = readSightings(update.entities, status.names);
    // What an operator has granted has an owner, but anyone may take such an item or enter such a cave.
    const sightings = sent.map((one) => (isItem(one.kind) || isCave(one.kind) ? { ...one, owner: 0 } : one));
    this.status = status;
    this.known = sightings.length;
    realm.take(update, sightings);
    land.take(update);
    land.innerMaps = realm.belongings.maps.map(({ origin, width, height }) => {
      return { left: spotOf(origin).x, top: spotOf(origin).y, width, height };
    });
    const onlookers = sent.filter(({ owner, dying }) => realm.teams.isFriend(owner) && !dying);
    if (status.player === 0) land.revealAll();
    else land.look(onlookers, status.sightSteps / stepsPerTile);
    const fixed = sightings.filter(({ kind }) => realm.catalogue.isFixed(kind));
    this.landmarks.observe(fixed, (spot) => land.visibility(spot) === 255 || !land.isOnAMap(spot));
    this.cast.observe(sightings, status.tick, (realm.tickMs * 100) / speed, performance.now());
    if (!this.hasLooked) this.lookAtStart();
    if (this.commanding) this.keepMemory(`${place} ${status.seed} ${status.player}`, status.tick);
    this.cursor.follow((id) => this.find(id));
    this.meetTraveller();
    if (this.target instanceof Actor) this.keepTarget(this.target);
  }

  /** Goes with a unit that has been put down on another map, if it is selected. */
  travelWith(id: bigint, to: Spot): void {
    if (this.selection.includes(id) && !isWithin(to, this.camera.map)) this.traveller = { id, to };
  }

  /** Between ticks. */
  glide(now: number): void {
    this.cast.moveTo(now);
    this.cursor.follow((id) => this.find(id));
  }

  /** Gives the outcome of something that the player did. */
  tell(text: string): void {
    this.presenters.notice({ type: "answered", text });
  }

  /** In sight or remembered. */
  things(): Actor[] {
    return [...this.landmarks.remembered(), ...this.cast.actors.values()];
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
    return this.cast.actors.get(id) ?? this.landmarks.recalled(id);
  }

  private meetTraveller(): void {
    const { traveller, land } = this;
    const actor = traveller && this.cast.actors.get(traveller.id);
    if (!actor || !land.isOnAMap(traveller.to) || !isWithin(actor.latest, land.mapAt(traveller.to))) return;
    this.traveller = undefined;
    this.cursor.moveTo(actor, actor);
    this.tell(isWithin(actor.latest, land.mainMap) ? "Out of the cave" : "In the cave");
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
    this.start = this.cursor.spot;
    this.hasLooked = spots.length > 0;
  }

  private keepMemory(world: string, tick: number): void {
    const [key, ...formerKeys] = [...this.account.map((label) => `${world} ${label}`), world];
    if (performance.now() > this.memory.savedAt + msBetweenSaves) this.save();
    if (key === this.memory.key) return;
    const memory = { key, recalled: false, savedAt: 0 };
    this.memory = memory;
    this.memories.load(key, ...formerKeys).then((kept) => {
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
    this.camera.resize(innerWidth, innerHeight);
  }
}
