// The world's settings, as games/frontier/rules/settings.h has them. Lengths are in 256ths of a tile.
import type { Position } from "@myriad/web/map";
import type { Sighting } from "@myriad/web/net";

export const resources = ["food", "wood", "gold"] as const;
export type Resource = (typeof resources)[number];
export type Goods = Record<Resource, number>;
export type Role = "none" | "worker" | "infantry" | "ranged" | "cavalry" | "siege" | "hero" | "building";

// What no balance file can change, as in games/frontier/rules.
export const holySite = "holy_site";
export const holyGroundTiles = 4;
export const mostJobs = 5;
const mostLevel = 10;
export const ticksPerSecond = 10;
export const [caveMouth, caveExit] = ["cave", "cave_exit"];
export const heroRoom = 6;
export const handingTiles = 3;
export const items: Record<string, { about: string; wearable?: boolean }> = {
  sword: { about: "Adds 6 damage. Takes 2 spaces.", wearable: true },
  mail: { about: "Adds 3 armour. Takes 2 spaces.", wearable: true },
  gem: { about: "Good for trading. Takes 1 space." },
  pouch: { about: "Takes 1 space, and holds 2." },
  satchel: { about: "Takes 3 spaces, and holds 6." },
};

export const isItem = (kind: string) => Object.hasOwn(items, kind);
export const isCave = (kind: string) => kind === caveMouth || kind === caveExit;

interface Made {
  name: string;
  cost: Goods;
  ticks: number;
}

interface Fighter {
  health: number;
  armour: number;
  damage: number;
  range: number;
  shot_speed: number;
  supply: number;
}

export interface UnitType extends Made, Fighter {
  role: Role;
  /** In steps a tick. */
  speed: number;
  beats: Role;
  bonus: number;
  trained_at: string;
  hurls: string;
  abilities: string[];
}

export interface BuildingType extends Made, Fighter {
  width: number;
  needs: string;
  depot: boolean;
  defence: boolean;
}

export interface UpgradeType extends Made {
  studied_at: string;
  needs: string;
  attack: number;
  armour: number;
  load: number;
}

interface DepositType {
  name: string;
  resource: Resource;
  workers: number;
}

export interface SpellType {
  name: string;
  effect: "damage" | "heal" | "veil" | "flood" | "freeze" | "burn";
  radius: number;
  amount: number;
  pulses: number;
  speed: number;
  range: number;
  mana: number;
  level: number;
  cooldown: number;
  land: "none" | "open" | "water" | "forest" | "heights";
}

export interface Settings {
  units: UnitType[];
  buildings: BuildingType[];
  deposits: DepositType[];
  upgrades: UpgradeType[];
  spells: SpellType[];
  realm: { hall: string; most_supply: number; experience: number };
  scenario: string;
  victory: string;
  centre: Position;
  arena_radius: number;
  homes: Position[];
  holy_sites: Position[];
}

const blank: Settings = {
  units: [],
  buildings: [],
  deposits: [],
  upgrades: [],
  spells: [],
  realm: { hall: "", most_supply: 0, experience: 1 },
  scenario: "",
  victory: "",
  centre: [0, 0],
  arena_radius: 0,
  homes: [],
  holy_sites: [],
};

function finder<T extends { name: string }>(list: readonly T[]): (name: string) => T | undefined {
  const byName = new Map(list.map((entry) => [entry.name, entry]));
  return (name) => byName.get(name);
}

export class Catalogue {
  readonly unit;
  readonly building;
  readonly deposit;
  readonly upgrade;
  readonly spell;

  constructor(readonly settings = blank) {
    this.unit = finder(settings.units);
    this.building = finder(settings.buildings);
    this.deposit = finder(settings.deposits);
    this.upgrade = finder(settings.upgrades);
    this.spell = finder(settings.spells);
  }

  /** It stands on a plot, and never moves. */
  isFixed(kind: string): boolean {
    if (kind === holySite || isItem(kind) || isCave(kind)) return true;
    return this.building(kind) !== undefined || this.deposit(kind) !== undefined;
  }

  isHero(kind: string): boolean {
    return this.unit(kind)?.role === "hero";
  }

  isWorker(kind: string): boolean {
    return this.unit(kind)?.role === "worker";
  }

  /** What a building trains and studies. */
  jobsAt(building: string): (UnitType | UpgradeType)[] {
    const { units, upgrades } = this.settings;
    return [
      ...units.filter((unit) => unit.trained_at === building),
      ...upgrades.filter((u) => u.studied_at === building),
    ];
  }

  /** How far a hero is toward its next level, from 0 to 1. */
  shareOfLevel({ level, experience }: Hero): number {
    const step = this.settings.realm.experience;
    return level >= mostLevel ? 1 : (experience - (step * level * (level - 1)) / 2) / (step * level);
  }
}

type Hero = ReturnType<typeof heroOf>;

/** Only its level is known for another's. */
export function heroOf({ variant, details: [mana, mostMana, experience, cooldown] }: Sighting) {
  return { level: variant, mana, mostMana, experience, cooldown };
}
