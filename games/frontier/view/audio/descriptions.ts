// How things and places are put into few words.
import { compassWords } from "@myriad/web/audio";
import { distance, isWithin, type Spot } from "@myriad/web/map";
import type { Sighting } from "@myriad/web/net";
import { counted, number, spaced } from "@myriad/web/ui";
import type { CardEntry } from "../hud/command_card";
import { activities } from "../hud/tooltips";
import { caveExit, holySite } from "../state/catalogue";
import type { Realm } from "../state/realm";
import type { View } from "../state/view";

const mostKindsNamed = 3;
const homeTiles = 4;

export const phrase = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(", ");

/** "12 north-east", in tiles. */
export function wayTo(spot: Spot, from: Spot): string {
  const way = compassWords({ right: spot.x - from.x, up: 0, forward: from.y - spot.y });
  return `${number(distance(spot, from))} ${way}`;
}

/** From home or, in a cave, from its exit. */
export function whereIs(spot: Spot, { home, tileMap, landmarks }: View): string {
  if (isWithin(spot, tileMap.mainMap))
    return distance(spot, home) < homeTiles ? "at home" : `${wayTo(spot, home)} of home`;
  const exit = landmarks.all().find((fixed) => fixed.kind === caveExit && isWithin(fixed, tileMap.mapAt(spot)));
  if (!exit) return "in a cave";
  return distance(spot, exit) < homeTiles ? "at the cave's exit" : `${wayTo(spot, exit)} of the cave's exit`;
}

/** "40 soldiers, 9 archers, 2 knights, 5 others". */
export function tally(kinds: readonly string[], mostNamed = mostKindsNamed): string {
  const counts = new Map<string, number>();
  for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const named = ranked.length === mostNamed + 1 ? ranked : ranked.slice(0, mostNamed);
  const others = kinds.length - named.reduce((sum, [, count]) => sum + count, 0);
  return phrase(...named.map(([kind, count]) => counted(count, spaced(kind))), others > 0 && counted(others, "other"));
}

export const kindsOf = (things: readonly { latest: Sighting }[]) => things.map(({ latest }) => latest.kind);

export function sideOf({ teams }: Realm, owner: number): string {
  if (owner === 0) return "wild";
  if (teams.viewer === 0) return `player ${owner}`;
  return owner === teams.viewer ? "your" : teams.isFriend(owner) ? "allied" : "enemy";
}

export function nameOf(realm: Realm, { kind, owner }: Sighting): string {
  return owner === 0 && !realm.catalogue.unit(kind) ? spaced(kind) : `${sideOf(realm, owner)} ${spaced(kind)}`;
}

/** Empty unless it is the player's own, and holds something. */
export function contentsOf({ inventory, catalogue }: Realm, { id, kind }: Sighting): string {
  const kinds = inventory.inside(id).map((held) => held.kind);
  return kinds.length === 0 ? "" : `${catalogue.building(kind) ? "sheltering" : "carrying"} ${tally(kinds)}`;
}

/** Its name, and whatever about it is out of the ordinary. */
export function describe(realm: Realm, thing: Sighting): string {
  const { catalogue } = realm;
  const { kind, health, mostHealth, progress, banner, inSight, activity, variant } = thing;
  const [name, deposit, unit] = [nameOf(realm, thing), catalogue.deposit(kind), catalogue.unit(kind)];
  if (deposit) return `${name}, ${number(health)} ${deposit.resource}`;
  if (kind === holySite)
    return phrase(`${banner === 0 ? "free" : sideOf(realm, banner)} ${name}`, progress > 0 && `${progress}% taken`);
  const unfinished = catalogue.building(kind) !== undefined && progress < 100;
  const queue = realm.workAt(thing.id)?.queue ?? [];
  return phrase(
    name,
    unit?.role === "hero" && `level ${variant}`,
    unit && activities[activity],
    unfinished && `${progress}% built`,
    !unfinished && health < mostHealth && `${Math.ceil((100 * health) / mostHealth)}% health`,
    queue.length > 0 && `making ${tally(queue)}`,
    contentsOf(realm, thing),
    !inSight && "as last seen",
  );
}

export function describeMany(realm: Realm, things: readonly { latest: Sighting }[]): string {
  return things.length === 1 ? describe(realm, things[0].latest) : tally(kindsOf(things));
}

export function describeCardEntry({ price = {}, objection, about }: CardEntry): string {
  const costs = Object.entries(price).filter(([what, amount]) => what !== "ticks" && amount > 0);
  const terms = phrase(...costs.map(([what, amount]) => `${amount} ${what}`), objection?.toLowerCase());
  return terms ? `${terms}. ${about}` : about;
}
