// All that the page knows of the game, and what follows from it. Presenters read this and change nothing.
import type { Message, PlayerNames, Space, Update } from "@myriad/web/net";
import { type Body, BodyTracker, leadOf } from "@myriad/web/space";
import { sentence, titled } from "@myriad/web/ui";
import type { Vector3 } from "three";
import type { Company, Crate, Duty, FleetShip, FlownShip, Market } from "./briefing";
import type { Hull, Settings, Site } from "./settings";

type Side = "own" | "hostile" | "neutral";
export type ContactType = Side | "station" | "rock" | "crate" | "bolt";

const noCompany: Company = { credits: 0, stores: [] };

export class World {
  readonly tracker = new BodyTracker();
  /** Nothing is asked of it until it `isKnown`. */
  settings!: Settings;
  ship?: FlownShip;
  player = 0;
  company = noCompany;
  fleet: FleetShip[] = [];
  market?: Market;
  crates: Crate[] = [];
  targetId = "0";
  /** Where the flown ship is, or -1. */
  siteIndex = -1;
  private readonly byType = new Map<ContactType, Body[]>();

  constructor(private readonly names: Pick<PlayerNames, "of">) {}

  update(update: Update, space: Space, now: number): void {
    if (update.settings) this.settings = update.settings as Settings;
    this.player = update.status.player;
    this.ship = (space.own as FlownShip | null) ?? undefined;
    if (space.following !== this.me?.id || this.ship?.phase !== "flying") this.targetId = "0";
    this.tracker.update(update, space, now);
    this.siteIndex = this.settings.sites.findIndex(({ celestial }) => celestial === space.frame);
    this.byType.clear();
    for (const body of this.tracker.bodies) {
      if (body === this.me || body.id === "0" || body.destroyed || body.hidden) continue;
      const type = this.typeOf(body);
      if (!this.byType.get(type)?.push(body)) this.byType.set(type, [body]);
    }
  }

  hear(reply: Message): void {
    if (reply.type === "company") this.company = reply as unknown as Company;
    if (reply.type === "fleet") this.fleet = reply.ships as FleetShip[];
    if (reply.type === "hold") this.crates = reply.crates as Crate[];
    if (reply.type === "market") this.market = reply as unknown as Market;
  }

  get isKnown(): boolean {
    return this.player !== 0;
  }

  /** The flown ship, as a body. */
  get me(): Body | undefined {
    return this.tracker.followed;
  }

  get hull(): Hull | undefined {
    return this.ship && this.settings.hulls[this.ship.hull];
  }

  /** In percent. */
  get health(): number {
    return this.ship && this.hull ? Math.ceil((100 * this.ship.health) / this.hull.health) : 0;
  }

  /** In tonnes. */
  get cargo(): number {
    return this.ship?.cargo.reduce((sum, { amount }) => sum + amount, this.ship.stowed) ?? 0;
  }

  carried(good: number): number {
    return this.ship?.cargo.find((lot) => lot.good === good)?.amount ?? 0;
  }

  get isDocked(): boolean {
    return this.ship?.phase === "docked";
  }

  /** What the flown ship is doing by itself. */
  get autopilot(): Duty | undefined {
    const duty = this.ship?.orders.duty;
    return duty === "manual" || duty === "hold" ? undefined : duty;
  }

  get site(): Site | undefined {
    return this.settings.sites[this.siteIndex];
  }

  get whereabouts(): string {
    const place = this.site?.name;
    if (this.isDocked) return `Docked at ${place}`;
    if (this.ship?.phase === "carried") return "In a carrier";
    return this.me?.hidden ? "In cruise" : place ? `Near ${place}` : "In open space";
  }

  /** The celestial that the home site circles. */
  get homeWorld(): number {
    const { celestials, sites, home } = this.settings;
    return celestials[sites[home].celestial].parent;
  }

  get station(): Body | undefined {
    return this.contacts("station").sort((a, b) => this.gapTo(a) - this.gapTo(b))[0];
  }

  get isInDockingRange(): boolean {
    const { station, me } = this;
    return me?.hidden === false && station !== undefined && this.gapTo(station) < this.settings.rules.dock_range;
  }

  get target(): Body | undefined {
    return this.targetId === "0"
      ? undefined
      : this.tracker.bodies.find(({ id, destroyed }) => id === this.targetId && !destroyed);
  }

  /** Where to shoot to hit the target, if it is a ship and the flown one has a gun. */
  get lead(): Vector3 | undefined {
    const { target } = this;
    return target && this.hull?.damage && this.isShip(target)
      ? leadOf(target, this.settings.rules.bolt_speed)
      : undefined;
  }

  get aimPoint(): Vector3 | undefined {
    return this.lead ?? this.target?.position;
  }

  /** What can be targeted: of those types, or of any. */
  contacts(...types: ContactType[]): Body[] {
    return (types.length === 0 ? [...this.byType.keys()] : types).flatMap((type) => this.byType.get(type) ?? []);
  }

  sideOf(owner: number): Side {
    const { factions, free_for_all } = this.settings;
    return owner === this.player ? "own" : free_for_all || factions[owner - 1]?.pirate ? "hostile" : "neutral";
  }

  typeOf({ shape, owner }: Body): ContactType {
    return shape === "station" || shape === "rock" || shape === "crate" || shape === "bolt"
      ? shape
      : this.sideOf(owner);
  }

  isShip(body: Body): boolean {
    return this.typeOf(body) === this.sideOf(body.owner);
  }

  hasBays({ shape }: Body): boolean {
    return this.settings.hulls.some(({ name, bays }) => bays && name === shape);
  }

  nameOf(body: Body): string {
    const { factions, goods } = this.settings;
    const type = this.typeOf(body);
    if (type === "station") return `${this.site?.name ?? "A"} station`;
    if (type === "rock" || type === "crate") return titled(`${goods[body.variant]?.name ?? "bare"} ${type}`);
    const faction = factions[body.owner - 1];
    return sentence(`${type === "own" ? "your" : (faction?.name ?? `${this.names.of(body.owner)}'s`)} ${body.shape}`);
  }

  /** To its surface. */
  gapTo({ position, radius }: Body): number {
    return Math.max(position.length() - radius, 0);
  }

  /** In metres a second. */
  closingOn({ position, velocity }: Body): number {
    return -position.dot(velocity) / (position.length() || 1);
  }
}
