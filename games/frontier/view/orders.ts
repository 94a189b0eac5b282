// Turns what the player pointed at into Frontier's commands.
import { clamp, type Spot } from "@myriad/grid";
import type { Message } from "@myriad/messages";
import type { Sighting } from "@myriad/snapshot";

/** "direct" is a right click, whose meaning depends on what is under it. */
export type Verb = "direct" | "attack_move" | "patrol" | "escort";

type Unit = Pick<Sighting, "id" | "owner" | "x" | "y">;

export interface Aim {
  spot: Spot;
  unit?: Unit;
}

// As in games/frontier/rules/commands.h, less a little for rounding.
const farthestEscortTiles = 4.95;
const mostUnitsPerCommand = 4096;
// Each place in an escort takes a command, and a server limits how fast those come.
const mostEscortPlaces = 12;

const thousandths = ({ x, y }: Spot) => [Math.round(x * 1000), Math.round(y * 1000)];

export const centreOf = (spots: readonly Spot[]): Spot => ({
  x: spots.reduce((sum, { x }) => sum + x, 0) / spots.length,
  y: spots.reduce((sum, { y }) => sum + y, 0) / spots.length,
});

function commands(type: string, units: readonly Unit[], fields: object): Message[] {
  const all = [];
  for (let first = 0; first < units.length; first += mostUnitsPerCommand) {
    all.push({ type, units: units.slice(first, first + mostUnitsPerCommand).map(({ id }) => String(id)), ...fields });
  }
  return all;
}

/** Escorts keep the places that they have now. Past a dozen, those on the same side of the leader share one. */
function escort(units: readonly Unit[], leader: Unit, queue: boolean): Message[] {
  const places: Unit[][] = [];
  for (const [nth, unit] of units.entries()) {
    const turns = Math.atan2(unit.y - leader.y, unit.x - leader.x) / (2 * Math.PI) + 1;
    const place = units.length <= mostEscortPlaces ? nth : Math.round(turns * mostEscortPlaces) % mostEscortPlaces;
    places[place] ??= [];
    places[place].push(unit);
  }
  return places.flatMap((sharing) => {
    const centre = centreOf(sharing);
    const [x, y] = [centre.x - leader.x, centre.y - leader.y];
    const scale = Math.min(farthestEscortTiles / Math.hypot(x, y), 1);
    return commands("escort", sharing, {
      leader: String(leader.id),
      offset: thousandths({ x: x * scale, y: y * scale }),
      queue,
    });
  });
}

export const stop = (units: readonly Unit[], queue: boolean) => commands("stop", units, { queue });

/** Empty when the aim does not suit the verb. */
export function order(
  verb: Verb,
  units: readonly Unit[],
  { spot, unit }: Aim,
  queue: boolean,
  map: { width: number; height: number },
): Message[] {
  const others = units.filter(({ id }) => id !== unit?.id);
  if (verb === "escort") return unit ? escort(others, unit, queue) : [];
  if (unit && others.length > 0) {
    const own = unit.owner === others[0].owner;
    if (!own && verb !== "patrol") return commands("attack", others, { target: String(unit.id), queue });
    if (own && verb === "direct") return commands("follow", others, { leader: String(unit.id), queue });
  }
  const to = thousandths({ x: clamp(spot.x, 0, map.width - 0.5), y: clamp(spot.y, 0, map.height - 0.5) });
  return commands(verb === "direct" ? "move" : verb, units, { to, queue });
}
