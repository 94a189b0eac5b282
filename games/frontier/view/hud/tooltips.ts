// What the tooltips say of each thing, worked out from the catalogue.
import { stepsPerTile } from "@myriad/web/net";
import { sentences, spaced } from "@myriad/web/ui";
import {
  type BuildingType,
  type Catalogue,
  type SpellType,
  ticksPerSecond,
  type UnitType,
  type UpgradeType,
} from "../state/catalogue";

export const activities: Record<string, string> = {
  none: "idle",
  move: "moving",
  attack_move: "advancing",
  attack: "attacking",
  follow: "following",
  escort: "escorting",
  guard: "on guard",
  gather: "gathering",
  build: "building",
  cast: "casting",
  take: "fetching",
  enter: "entering",
};

const listed = (names: string[]) => new Intl.ListFormat("en").format(names.map(spaced));
export const tiles = (steps: number) => Math.round((steps / stepsPerTile) * 10) / 10;
export const seconds = (ticks: number) => `${Math.ceil(ticks / ticksPerSecond)} s`;
export const foesOf = (unit: UnitType) =>
  ({ ranged: "ranged units", building: "buildings" })[unit.beats as string] ?? unit.beats;

export function describeUnit(catalogue: Catalogue, unit: UnitType): string {
  const counters = catalogue.settings.units.filter(({ beats, bonus }) => beats === unit.role && bonus > 0);
  return sentences(
    unit.role === "worker" && "Gathers, builds and repairs.",
    unit.role === "hero" && `A hero, who gains levels and keeps them. Knows ${listed(unit.abilities)}.`,
    `Health ${unit.health}, damage ${unit.damage}${unit.range > stepsPerTile ? `, range ${tiles(unit.range)}` : ""}.`,
    unit.bonus > 0 && `Does ${unit.bonus}% more to ${foesOf(unit)}.`,
    counters.length > 0 && `Beware of the ${listed(counters.map(({ name }) => name))}.`,
  );
}

export function describeBuilding(catalogue: Catalogue, building: BuildingType): string {
  const jobs = catalogue.jobsAt(building.name);
  const [trained, studied] = ["trained_at", "studied_at"].map((key) =>
    jobs.filter((job) => key in job).map(({ name }) => name),
  );
  return sentences(
    trained.length > 0 && `Trains the ${listed(trained)}.`,
    studied.length > 0 && `Studies ${listed(studied)}.`,
    building.depot && "Workers bring their loads here.",
    building.supply > 0 && `Adds ${building.supply} supply.`,
    building.damage > 0 && `Shoots for ${building.damage} within ${tiles(building.range)} tiles.`,
    building.defence && building.damage === 0 && "Blocks the way. Lay a line from end to end.",
  );
}

export const describeUpgrade = ({ attack, armour, load }: UpgradeType) =>
  sentences(
    attack > 0 && `Adds ${attack} to every blow.`,
    armour > 0 && `Adds ${armour} armour.`,
    load > 0 && `Adds ${load} to every load.`,
  );

export function describeSpell({ effect, amount, radius, pulses }: SpellType): string {
  const within = `within ${tiles(radius)} tiles`;
  const lasting = pulses > 1 ? ` a second for ${pulses} s` : "";
  const harm = amount > 0 && `Enemies ${within} take ${amount} damage${lasting}.`;
  return {
    damage: sentences(harm),
    heal: `Friends ${within} regain ${amount} health${lasting}.`,
    veil: `For ${pulses} s, units ${within} can be seen only from close by.`,
    flood: sentences(`Nobody can cross open ground ${within} for ${pulses} s.`, harm),
    freeze: sentences(`Water can be crossed for ${pulses} s. Whoever is far from shore at the thaw drowns.`, harm),
    burn: sentences("Burns forest away for good.", harm),
  }[effect];
}
