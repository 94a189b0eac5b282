// The world as the player of an avatar knows it. The picture and the audio present it.
import { Art } from "../art/art";
import { type Actor, ActorTracker } from "../map/actors";
import { Camera } from "../map/camera";
import { distance, positionOf, type Spot } from "../map/grid";
import { Heightmap } from "../map/heightmap";
import { Teams } from "../map/teams";
import { TileMap } from "../map/tile_map";
import { type Status, stepsPerTile, type Update } from "../net/messages";
import { readSightings } from "../net/snapshot";
import { Presenters } from "../shell/presenter";
import type { Options, Thing } from "./types";

const cameraTiles = 34;

/** `event` is its name in an art manifest. */
export interface Cue {
  event: string;
  actor?: Actor;
}

export class Scene {
  readonly art = new Art();
  readonly tileMap = new TileMap();
  readonly heightmap = new Heightmap(this.tileMap);
  readonly camera = new Camera(this.tileMap, this.heightmap, cameraTiles);
  readonly teams = new Teams();
  readonly presenters = new Presenters<Cue>();
  readonly tracker = new ActorTracker({
    struck: (actor) => this.presenters.notice({ event: "strike", actor }),
    hurt: (actor) => this.presenters.notice({ event: "hurt", actor }),
    died: (actor) => this.presenters.notice({ event: "die", actor }),
  });
  status?: Status;
  me?: Actor;
  /** What the player has picked. */
  target?: Actor;

  constructor(private readonly options: Pick<Options, "avatar" | "details">) {
    const resize = () => this.camera.resize(innerWidth, innerHeight);
    addEventListener("resize", resize);
    resize();
  }

  /** Where the player sees and hears from. */
  get here(): Spot {
    return this.me ?? this.camera.focus;
  }

  update(update: Update, speedPercent: number): void {
    const { status } = update;
    const { tileMap, tracker } = this;
    const first = this.status?.player !== status.player;
    const sightings = readSightings(update.entities, status.names);
    const own = sightings.filter(({ owner, dying }) => owner === status.player && !dying);
    if (first) tileMap.unexplore();
    this.status = status;
    this.teams.viewer = status.player;
    tileMap.take(update);
    if (status.player === 0) tileMap.revealAll();
    else tileMap.look(own, status.sightSteps / stepsPerTile);
    tracker.observe(sightings, status.tick, 100_000 / status.ticksPerSecond / speedPercent, performance.now());
    const { avatar } = this.options;
    const mine = status.player === 0 ? [] : tracker.ownedBy(status.player);
    this.me = this.again(this.me) ?? mine.find(({ latest }) => !avatar || latest.kind === avatar);
    if (first && this.me?.latest.owner !== status.player) this.me = undefined;
    this.target = this.again(this.target);
    if (first) this.camera.lookAt(this.me ?? sightings[0] ?? { x: status.width / 2, y: status.height / 2 });
  }

  leave(): void {
    this.status = this.me = this.target = undefined;
    this.tileMap.forget();
    this.tracker.clear();
    this.presenters.clear();
  }

  /** Everything in sight but the avatar, nearest first. */
  others(): Actor[] {
    const all = [...this.tracker.actors.values()].filter((actor) => actor !== this.me);
    return all.sort((a, b) => distance(a.latest, this.here) - distance(b.latest, this.here));
  }

  thingOf({ latest }: Actor): Thing {
    const { id, kind, owner, x, y, radius, health, mostHealth, activity, variant, progress } = latest;
    const mine = this.teams.isFriend(owner);
    const names = mine ? (this.options.details ?? []) : [];
    const details = Object.fromEntries(names.map((name, nth) => [name, latest.details[nth]]));
    const at = positionOf(latest);
    return {
      id: String(id),
      kind,
      owner,
      mine,
      x,
      y,
      at,
      radius,
      health,
      mostHealth,
      activity,
      variant,
      progress,
      details,
    };
  }

  private again(actor?: Actor): Actor | undefined {
    return actor && this.tracker.actors.get(actor.latest.id);
  }
}
