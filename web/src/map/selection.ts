// Which entities are chosen, the numbered groups, and finding entities by where they are on the screen.
import type { Actor, ActorTracker } from "./actors";
import type { Camera } from "./camera";
import { distance, type Spot } from "./grid";
import type { Teams } from "./teams";

/** An entity is picked by the middle of its body, and not by its feet. */
const bodyLift = 0.55;

/** A box takes what is mobile before what is fixed, and nothing takes the intangible. */
export type Presence = "mobile" | "fixed" | "intangible";

export class Selection {
  private ids = new Set<bigint>();
  private readonly groups = new Map<number, Set<bigint>>();

  constructor(
    private readonly tracker: ActorTracker,
    private readonly camera: Camera,
    private readonly teams: Teams,
    private readonly presenceOf: (actor: Actor) => Presence,
  ) {}

  has(actor: Actor): boolean {
    return this.ids.has(actor.latest.id);
  }

  /** Even while it is out of sight. */
  includes(id: bigint): boolean {
    return this.ids.has(id);
  }

  owns(actor: Actor): boolean {
    return actor.latest.owner === this.teams.viewer && this.teams.viewer !== 0;
  }

  /** Those that are still alive and in sight: any number of the player's own, or one of another's. */
  actors(): Actor[] {
    return this.living(this.ids);
  }

  own(): Actor[] {
    return this.actors().filter((actor) => this.owns(actor));
  }

  choose(actors: readonly Actor[], keepOthers = false): void {
    const all = keepOthers ? [...this.own(), ...actors] : actors;
    const own = all.filter((actor) => this.owns(actor));
    this.ids = new Set((own.length > 0 ? own : all.slice(0, 1)).map(({ latest }) => latest.id));
  }

  toggle(actor: Actor): void {
    if (!this.ids.delete(actor.latest.id)) this.choose([actor], true);
  }

  group(number: number): Actor[] {
    return this.living(this.groups.get(number) ?? []);
  }

  assignGroup(number: number, keepOthers: boolean): void {
    const members = [...(keepOthers ? this.group(number) : []), ...this.own()];
    this.groups.set(number, new Set(members.map(({ latest }) => latest.id)));
  }

  clear(): void {
    this.ids.clear();
    this.groups.clear();
  }

  /** Anyone's. What is mobile comes first, since it may stand before something large. */
  under(pixel: Spot, among: Iterable<Actor> = this.tracker.actors.values()): Actor | undefined {
    let best: Actor | undefined;
    let least = Number.POSITIVE_INFINITY;
    for (const actor of among) {
      const presence = this.presenceOf(actor);
      const { radius } = actor.latest;
      const middle = this.camera.toScreen(actor, Math.max(bodyLift, radius * 0.6));
      const share = distance(middle, pixel) / Math.max((radius * 1.1 + 0.2) * this.camera.pixelsPerTile, 7);
      const rank = share + (presence === "fixed" ? 0.6 : 0);
      if (presence !== "intangible" && share < 1 && rank < least) [best, least] = [actor, rank];
    }
    return best;
  }

  inBox(corner: Spot, opposite: Spot): Actor[] {
    const own = this.ownWithin(corner, opposite);
    const mobile = own.filter((actor) => this.presenceOf(actor) === "mobile");
    return mobile.length > 0 ? mobile : own;
  }

  ownOnScreen(): Actor[] {
    return this.ownWithin({ x: 0, y: 0 }, { x: this.camera.width, y: this.camera.height });
  }

  private ownWithin(corner: Spot, opposite: Spot): Actor[] {
    const between = (at: number, one: number, other: number) => (at - one) * (at - other) <= 0;
    return this.tracker.ownedBy(this.teams.viewer).filter((actor) => {
      const { x, y } = this.camera.toScreen(actor, bodyLift);
      const inside = between(x, corner.x, opposite.x) && between(y, corner.y, opposite.y);
      return inside && this.presenceOf(actor) !== "intangible";
    });
  }

  private living(ids: Iterable<bigint>): Actor[] {
    return [...ids].flatMap((id) => this.tracker.actors.get(id) ?? []);
  }
}
