// What the command card and the row of powers offer, for what is selected now.
import { positionOf } from "@myriad/web/map";
import type { Message, Sighting } from "@myriad/web/net";
import { titled } from "@myriad/web/ui";
import { commands, type Intent, mostBuildingsPerOrder } from "../input/orders";
import { type Goods, heroOf, type SpellType } from "../state/catalogue";
import type { Realm } from "../state/realm";
import { describeBuilding, describeSpell, describeUnit, describeUpgrade } from "./tooltips";

export const cardColumns = 5;
const cardSlots = 15;
/** The top and bottom rows. The middle one is for the orders that are always the same. */
const openSlots = [0, 1, 2, 3, 4, 10, 11, 12, 13, 14];

export interface CardEntry {
  /** A name from the catalogue, or an order's. It chooses the picture. */
  name: string;
  label: string;
  about: string;
  price?: Partial<Goods> & { supply?: number; mana?: number; ticks?: number };
  objection?: string;
  /** Ticks left, out of how many. */
  wait?: [left: number, whole: number];
  /** It must be pressed twice. */
  needsConfirming?: boolean;
  /** What a press does: it waits for a click, or sends commands, or turns the card's page, or opens the packs. */
  effect: Intent | ((shift: boolean) => Message[]) | "more" | "pack";
}

const aimed = (verb: Exclude<Intent, { kind: string }>["verb"], label: string, about: string): CardEntry => {
  return { name: verb, label, about, effect: { verb } };
};

function abilities(realm: Realm, hero: Sighting): CardEntry[] {
  const spells = realm.catalogue.unit(hero.kind)?.abilities.flatMap((name) => realm.catalogue.spell(name) ?? []) ?? [];
  const { cooldown } = heroOf(hero);
  return spells.map((spell) => ({
    name: spell.name,
    label: titled(spell.name),
    about: describeSpell(spell),
    price: { mana: spell.mana },
    objection: realm.objectionToAbility(spell, hero),
    wait: [cooldown, Math.max(spell.cooldown, cooldown)],
    effect:
      spell.range > 0
        ? { verb: "cast", kind: spell.name }
        : (queue) => commands("cast", [hero], { ability: spell.name, at: positionOf(hero), queue }),
  }));
}

function constructions(realm: Realm): CardEntry[] {
  const { buildings, realm: rules } = realm.catalogue.settings;
  // A second hall is rarely wanted, so it yields the handiest key.
  const types = buildings
    .filter(({ ticks }) => ticks > 0)
    .sort((a, b) => Number(a.name === rules.hall) - Number(b.name === rules.hall));
  return types.map((type) => ({
    name: type.name,
    label: titled(type.name),
    about: describeBuilding(realm.catalogue, type),
    price: { ...type.cost, ticks: type.ticks },
    objection: realm.objectionToBuilding(type),
    effect: { verb: "build", kind: type.name },
  }));
}

/** Each goes to the finished building with the shortest queue. */
function jobs(realm: Realm, buildings: readonly Sighting[]): CardEntry[] {
  const burden = ({ id, progress }: Sighting) => (progress < 100 ? 99 : (realm.workAt(id)?.queue.length ?? 0));
  return [...new Set(buildings.map(({ kind }) => kind))].sort().flatMap((kind) => {
    const [building] = buildings.filter((one) => one.kind === kind).sort((a, b) => burden(a) - burden(b));
    return realm.catalogue.jobsAt(kind).map((job) => ({
      name: job.name,
      label: titled(job.name),
      about: "trained_at" in job ? describeUnit(realm.catalogue, job) : describeUpgrade(job),
      price: { ...job.cost, ticks: job.ticks, supply: "supply" in job ? job.supply : 0 },
      objection: realm.objectionToJob(job, building),
      effect: () => [{ type: "train", building: String(building.id), kind: job.name }],
    }));
  });
}

function unitOrders(units: readonly Sighting[], hasWorkers: boolean): (CardEntry | undefined)[] {
  return [
    aimed("attack_move", "Attack", "Choose an enemy, or a place to fight toward."),
    { name: "stop", label: "Stop", about: "Drop all orders.", effect: (queue) => commands("stop", units, { queue }) },
    aimed("patrol", "Patrol", "Fight there and back until told otherwise."),
    aimed("escort", "Escort", "Keep station round another unit."),
    hasWorkers ? aimed("repair", "Repair", "Help to raise a building, or mend it.") : undefined,
  ];
}

function buildingOrders(realm: Realm, buildings: readonly Sighting[]): (CardEntry | undefined)[] {
  const trains = buildings.some(({ kind }) => realm.catalogue.jobsAt(kind).some((job) => "trained_at" in job));
  const queued = ({ id }: Sighting) => realm.workAt(id)?.queue.length ?? 0;
  const [busiest] = [...buildings].sort((a, b) => queued(b) - queued(a));
  const cancel: CardEntry = {
    name: "cancel",
    label: "Cancel",
    about: "Take the last thing out of the queue, for a full refund.",
    effect: () => [{ type: "cancel", building: String(busiest.id), place: queued(busiest) - 1 }],
  };
  const demolish: CardEntry = {
    name: "demolish",
    label: "Demolish",
    about: "Press twice to pull it down. One that is unfinished refunds half its cost.",
    needsConfirming: true,
    effect: () =>
      buildings.slice(0, mostBuildingsPerOrder).map(({ id }) => ({ type: "demolish", building: String(id) })),
  };
  const rally = aimed("rally", "Rally", "Where new units go. On a deposit, new workers gather there.");
  return [trains ? rally : undefined, queued(busiest) > 0 ? cancel : undefined, undefined, undefined, demolish];
}

function heroOrders(): CardEntry[] {
  return [
    aimed("take", "Take", "Pick up an item from the ground."),
    { name: "pack", label: "Pack", about: "Equip, stow, drop and trade what your heroes carry.", effect: "pack" },
  ];
}

/** Going into something, or coming out. */
function passage(realm: Realm, selected: readonly Sighting[], hasUnits: boolean): CardEntry | undefined {
  if (!realm.affairs) return undefined;
  if (hasUnits) return aimed("enter", "Enter", "Shelter in a building of yours, or go through a cave's mouth.");
  const units = selected.flatMap(({ id }) => realm.inventory.inside(id)).map(({ id }) => id);
  const about = "Send out everyone who shelters here.";
  return units.length > 0
    ? { name: "leave", label: "Turn out", about, effect: () => [{ type: "leave", units }] }
    : undefined;
}

/** By slot. What does not fit goes on further pages. */
export function card(realm: Realm, selected: readonly Sighting[], page: number): (CardEntry | undefined)[] {
  const { catalogue } = realm;
  const slots = new Array<CardEntry | undefined>(cardSlots).fill(undefined);
  if (selected.length === 0) return slots;
  const units = selected.filter(({ kind }) => !catalogue.isFixed(kind));
  const hasWorkers = units.some(({ kind }) => catalogue.isWorker(kind));
  const heroes = units.filter(({ kind }) => catalogue.unit(kind)?.role === "hero");
  heroes.sort((a, b) => a.kind.localeCompare(b.kind));
  let open = units.length === 0 ? jobs(realm, selected) : heroes.flatMap((hero) => abilities(realm, hero));
  if (heroes.length > 0 && realm.affairs) open.push(...heroOrders());
  if (hasWorkers && realm.treasury) open.push(...constructions(realm));
  const last = passage(realm, selected, units.length > 0);
  if (open.length < openSlots.length) slots[cardSlots - 1] = last;
  else if (last) open.push(last);
  if (open.length > openSlots.length) {
    const each = openSlots.length - 1;
    const first = (page % Math.ceil(open.length / each)) * each;
    open = open.slice(first, first + each);
    slots[cardSlots - 1] = { name: "more", label: "More", about: "Show the rest.", effect: "more" };
  }
  for (const [nth, entry] of open.entries()) slots[openSlots[nth]] = entry;
  slots.splice(
    cardColumns,
    cardColumns,
    ...(units.length > 0 ? unitOrders(units, hasWorkers) : buildingOrders(realm, selected)),
  );
  return slots;
}

export function powers(realm: Realm): CardEntry[] {
  const entry = (spell: SpellType): CardEntry => {
    const readyAt = realm.affairs?.powers.find(({ name }) => name === spell.name)?.ready_at ?? 0;
    return {
      name: spell.name,
      label: titled(spell.name),
      about: describeSpell(spell),
      price: { ticks: spell.cooldown },
      objection: realm.objectionToPower(spell),
      wait: [Math.max(readyAt - realm.tick, 0), spell.cooldown],
      effect: { verb: "invoke", kind: spell.name },
    };
  };
  return realm.affairs ? realm.catalogue.settings.spells.filter(({ land }) => land !== "none").map(entry) : [];
}
