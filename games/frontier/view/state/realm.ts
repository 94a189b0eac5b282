// What the page knows of the viewed player's realm, and why something cannot be done. The server has the last word.
import { Art } from "@myriad/web/art";
import { type Position, Teams } from "@myriad/web/map";
import type { Message, Sighting, Update } from "@myriad/web/net";
import { spaced } from "@myriad/web/ui";
import {
  type BuildingType,
  Catalogue,
  type Goods,
  heroOf,
  mostJobs,
  resources,
  type Settings,
  type SpellType,
  ticksPerSecond,
  type UnitType,
  type UpgradeType,
} from "./catalogue";
import { Inventory } from "./inventory";

// As in games/frontier/rules/briefing.h and realm.h.
interface Treasury {
  goods: Goods;
  supply: number;
  most_supply: number;
}

export interface Work {
  building: string;
  queue: string[];
  done_at: number;
  rally: Position[];
}

export interface Stewardship {
  policy: string;
  fronts: Position[];
}

export interface Affairs {
  home: Position;
  defeated: boolean;
  shield_until: number;
  victory_at: number;
  victory_ours: boolean;
  invitation: number;
  upgrades: string[];
  powers: { name: string; ready_at: number }[];
  heroes: { name: string; level: number; alive: boolean }[];
  holy_sites: Position[];
  allies: number[];
  offers_made: number[];
  offers_received: number[];
  steward: Stewardship;
}

/** As in games/frontier/ai/overview.h. */
export interface Overview {
  cell_tiles: number;
  cells: (Record<"x" | "y" | "friends" | "foes" | "own_works" | "foe_works" | "wealth" | "open_percent", number> & {
    fighting: boolean;
  })[];
  armies: { owner: number; at: Position; strength: number; units: number }[];
}

interface PublicRecord {
  allies: number[];
  attack: number;
  armour: number;
  shielded: boolean;
  abandoned: boolean;
}

export class Realm {
  readonly art = new Art();
  catalogue = new Catalogue();
  readonly teams = new Teams();
  tick = 0;
  readonly tickMs = 1000 / ticksPerSecond;
  /** The next three are absent for a spectator, and for an army that has no realm. */
  treasury?: Treasury;
  affairs?: Affairs;
  /** The last that was asked for. */
  overview?: Overview;
  readonly inventory = new Inventory();
  private works = new Map<string, Work>();
  /** The player's living units and buildings. */
  own: Sighting[] = [];
  private records = new Map<number, unknown>();

  take({ status, settings, records }: Pick<Update, "status" | "settings" | "records">, sightings: readonly Sighting[]) {
    if (settings) this.catalogue = new Catalogue(settings as Settings);
    this.tick = status.tick;
    this.records = records;
    this.teams.viewer = status.player;
    this.teams.allies = this.recordOf(status.player)?.allies ?? [];
    const isOwn = ({ owner, dying, kind }: Sighting) =>
      owner === status.player && !dying && !this.catalogue.spell(kind);
    this.own = status.player === 0 ? [] : sightings.filter(isOwn);
  }

  hear(reply: Message): void {
    this.inventory.hear(reply);
    if (reply.type === "treasury") this.treasury = reply as unknown as Treasury;
    if (reply.type === "affairs") this.affairs = reply as unknown as Affairs;
    if (reply.type === "overview") this.overview = reply as unknown as Overview;
    if (reply.type === "works") this.works = new Map((reply.buildings as Work[]).map((work) => [work.building, work]));
  }

  forget(): void {
    this.treasury = this.affairs = this.overview = undefined;
    this.works.clear();
    this.inventory.clear();
    this.own = [];
  }

  /** A stranger's, or one of the units that guard a cave for nobody. */
  isFoe({ owner, kind }: Sighting): boolean {
    return owner === 0 ? this.catalogue.unit(kind) !== undefined : this.teams.isStranger(owner);
  }

  recordOf(player: number): PublicRecord | undefined {
    return this.records.get(player) as PublicRecord | undefined;
  }

  workAt(building: bigint): Work | undefined {
    return this.works.get(String(building));
  }

  /** Of the first job in its queue, from 0 to 1. */
  workDoneAt(building: bigint): number | undefined {
    const work = this.workAt(building);
    const job = work?.queue[0] && (this.catalogue.unit(work.queue[0]) ?? this.catalogue.upgrade(work.queue[0]));
    return job ? Math.max(1 - (work.done_at - this.tick) / job.ticks, 0) : undefined;
  }

  secondsUntil(tick: number): number {
    return Math.max(Math.ceil((tick - this.tick) / ticksPerSecond), 0);
  }

  /** Units, and buildings that are finished. */
  count(kind: string): number {
    const isBuilding = this.catalogue.building(kind) !== undefined;
    return this.own.filter((own) => own.kind === kind && (!isBuilding || own.progress === 100)).length;
  }

  isBegun(upgrade: string): boolean {
    return this.hasStudied(upgrade) || [...this.works.values()].some(({ queue }) => queue.includes(upgrade));
  }

  hasStudied(upgrade: string): boolean {
    return this.affairs?.upgrades.includes(upgrade) ?? false;
  }

  // Each of these is empty when there is no objection.

  objectionToPaying(cost: Goods, times = 1): string {
    const goods = this.treasury?.goods;
    if (!goods) return "You have no realm";
    const lacking = resources.find((resource) => goods[resource] < cost[resource] * times);
    return lacking ? `Needs ${cost[lacking] * times - goods[lacking]} more ${lacking}` : "";
  }

  objectionToBuilding(type: BuildingType): string {
    if (type.needs && this.count(type.needs) === 0) return `Needs a ${spaced(type.needs)} first`;
    return this.objectionToPaying(type.cost);
  }

  objectionToJob(job: UnitType | UpgradeType, building: Sighting): string {
    const { supply = 0, most_supply = 0 } = this.treasury ?? {};
    if (building.progress < 100) return `The ${spaced(building.kind)} is not finished`;
    if ((this.workAt(building.id)?.queue.length ?? 0) >= mostJobs) return "The queue is full";
    if ("studied_at" in job) {
      if (this.isBegun(job.name)) return this.hasStudied(job.name) ? "Already studied" : "Being studied";
      if (job.needs && !this.hasStudied(job.needs)) return `Needs ${spaced(job.needs)} first`;
    } else if (this.affairs?.heroes.some(({ name, alive }) => name === job.name && alive)) {
      return `You already have your ${spaced(job.name)}`;
    } else if (supply + job.supply > most_supply) {
      const full = most_supply >= this.catalogue.settings.realm.most_supply;
      return full ? "Your realm is as large as it can be" : "Needs more supply: build a house";
    }
    return this.objectionToPaying(job.cost);
  }

  objectionToAbility(spell: SpellType, caster: Sighting): string {
    const { level, mana } = heroOf(caster);
    if (level < spell.level) return `Needs level ${spell.level}`;
    return mana < spell.mana ? `Needs ${spell.mana - mana} more mana` : "";
  }

  objectionToPower(spell: SpellType): string {
    const power = this.affairs?.powers.find(({ name }) => name === spell.name);
    if (!power) return `Needs a holy site near ${spell.land === "open" ? "open land" : spell.land}`;
    if (power.ready_at > this.tick) return `Ready in ${this.secondsUntil(power.ready_at)} s`;
    return this.affairs?.shield_until ? "Not while you are shielded" : "";
  }
}
