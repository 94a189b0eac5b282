// Turns what the player pointed at into Frontier's commands.
import { centreOf, keptWithin, positionOf, type Spot, type TileMap } from "@myriad/web/map";
import type { Message, Sighting } from "@myriad/web/net";
import { isCave, isItem } from "../state/catalogue";
import type { Realm } from "../state/realm";
import type { PlannedPlot } from "./placement";

/** What the next click means. "direct" is a right click, whose meaning depends on what is under it. */
export type Intent =
  | { verb: "direct" | "attack_move" | "patrol" | "escort" | "repair" | "rally" | "take" | "enter" }
  | { verb: "build" | "cast" | "invoke"; kind: string };

export interface Aim {
  spot: Spot;
  /** In sight or remembered. */
  thing?: Sighting;
  /** For a building. */
  plots?: readonly PlannedPlot[];
}

/** A building or a spell that is being aimed. */
export interface Preview {
  kind: string;
  spot: Spot;
  plots: PlannedPlot[];
}

type Unit = Pick<Sighting, "id" | "x" | "y">;

// As in games/frontier/rules/commands/unit_commands.h, less a little for rounding.
const farthestEscortTiles = 4.95;
const mostUnitsPerCommand = 4096;
// Each place in an escort takes a command, and a server limits how fast those come.
const mostEscortPlaces = 12;
export const mostBuildingsPerOrder = 32;
const mostBuilders = 256;

export function commands(type: string, units: readonly Unit[], fields: object): Message[] {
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
      offset: positionOf({ x: x * scale, y: y * scale }),
      queue,
    });
  });
}

/** A right click. Workers take what work there is, and the others go along. */
function direct(realm: Realm, units: readonly Sighting[], thing: Sighting | undefined, move: Mover, queue: boolean) {
  const { catalogue, teams } = realm;
  if (!thing || units.every(({ id }) => id === thing.id)) return move("move", units);
  if (!thing.inSight) return move(teams.isStranger(thing.owner) ? "attack_move" : "move", units);
  const target = String(thing.id);
  if (realm.isFoe(thing)) return commands("attack", units, { target, queue });
  if (isCave(thing.kind)) return commands("enter", units, { target, queue });
  const hero = units.find(({ kind }) => catalogue.isHero(kind));
  if (hero && isItem(thing.kind))
    return [
      ...commands("take", [hero], { target, queue }),
      ...move(
        "move",
        units.filter((unit) => unit !== hero),
      ),
    ];
  const others = units.filter(({ id }) => id !== thing.id);
  if (!catalogue.isFixed(thing.kind)) return commands("follow", others, { leader: target, queue });
  const needsWork = thing.progress < 100 || thing.health < thing.mostHealth;
  const work = catalogue.deposit(thing.kind) ? "gather" : catalogue.building(thing.kind) && needsWork && "repair";
  if (!work) return move("move", units);
  const workers = units.filter(({ kind }) => catalogue.isWorker(kind));
  const rest = units.filter(({ kind }) => !catalogue.isWorker(kind));
  return [...commands(work, workers, { target, queue }), ...move("move", rest)];
}

type Mover = (type: string, units: readonly Unit[]) => Message[];

/** The commands, or else a sentence that says why the aim does not suit. */
export function order(
  intent: Intent,
  selected: readonly Sighting[],
  { spot, thing, plots = [] }: Aim,
  queue: boolean,
  { realm, tileMap }: { realm: Realm; tileMap: Pick<TileMap, "mapAt"> },
): Message[] | string {
  const { catalogue, teams } = realm;
  const to = positionOf(keptWithin(spot, tileMap.mapAt(spot), 0.5));
  const units = selected.filter(({ kind }) => !catalogue.isFixed(kind));
  const workers = units.filter(({ kind }) => catalogue.isWorker(kind));
  const move: Mover = (type, movers) => commands(type, movers, { to, queue });
  const rally = () =>
    selected
      .filter(({ kind }) => catalogue.jobsAt(kind).some((job) => "trained_at" in job))
      .slice(0, mostBuildingsPerOrder)
      .map(({ id }) => ({
        type: "rally",
        building: String(id),
        to: thing && catalogue.deposit(thing.kind) ? positionOf(thing) : to,
      }));
  switch (intent.verb) {
    case "direct":
      return units.length > 0 ? direct(realm, units, thing, move, queue) : rally();
    case "rally":
      return rally();
    case "patrol":
      return move("patrol", units);
    case "attack_move":
      if (!thing?.inSight || !realm.isFoe(thing)) return move("attack_move", units);
      return commands("attack", units, { target: String(thing.id), queue });
    case "escort": {
      const others = units.filter(({ id }) => id !== thing?.id);
      const suits = thing && !catalogue.isFixed(thing.kind) && others.length > 0;
      return suits ? escort(others, thing, queue) : "Choose another unit for these to escort";
    }
    case "repair":
      if (!thing || !catalogue.building(thing.kind)) return "Choose a building of yours or an ally's";
      return commands("repair", workers, { target: String(thing.id), queue });
    case "take":
      return thing && isItem(thing.kind) ? direct(realm, units, thing, move, queue) : "Choose an item on the ground";
    case "enter":
      if (thing && isCave(thing.kind)) return direct(realm, units, thing, move, queue);
      if (thing?.owner !== teams.viewer || !catalogue.building(thing.kind))
        return "Choose a building of yours, or a cave";
      return commands("enter", units, { target: String(thing.id), queue });
    case "cast": {
      const casters = units.filter(({ kind }) => catalogue.unit(kind)?.abilities.includes(intent.kind));
      return commands("cast", casters, { ability: intent.kind, at: to, queue });
    }
    case "invoke":
      return [{ type: "invoke", power: intent.kind, at: to }];
    case "build": {
      // Builders go on to whatever is unfinished nearby, so a wall is ordered backward and they end up at its start.
      const allowed = plots.filter(({ objection }) => !objection).reverse();
      if (allowed.length === 0) return plots[0]?.objection ?? [];
      const builders = workers.slice(0, mostBuilders);
      return allowed.flatMap((plot) => commands("build", builders, { kind: intent.kind, at: positionOf(plot), queue }));
    }
  }
}
