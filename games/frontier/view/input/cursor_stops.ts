// Sorts what the player knows of into lists short enough to hear.
import { type Actor, centreOf, distance, Ground, groundOf, type Spot, spotOf } from "@myriad/web/map";
import { describe, kindsOf, phrase, sideOf, tally, wayTo } from "../audio/descriptions";
import { type BuildingType, holySite, isCave, isItem } from "../state/catalogue";
import type { View } from "../state/view";
import { isWall, objectionToPlot, plotNear } from "./placement";

const bandTiles = 10;
const aroundTiles = 24;
const mostNamedAround = 5;
const plotSearchTiles = 12;
const gateTiles = 4;
const mostPlots = 12;
const grounds = new Map(Object.entries(Ground).map(([name, ground]) => [ground, name]));

/** Somewhere that the cursor can be sent. */
export interface Stop {
  key: unknown;
  spot: Spot;
  thing?: Actor;
  words: string;
}

export const nearestFirst = <Place extends Spot>(places: readonly Place[], from: Spot) =>
  [...places].sort((a, b) => distance(a, from) - distance(b, from));

/** Their centre may be empty ground, or between two maps. */
export const middleOf = <Place extends Spot>(places: readonly Place[]) => nearestFirst(places, centreOf(places))[0];

const stopsByDistance = (stops: Stop[], from: Spot) =>
  stops.sort((a, b) => distance(a.spot, from) - distance(b.spot, from));

const stopAt = ({ realm }: View, thing: Actor): Stop => {
  return { key: thing.latest.id, spot: thing, thing, words: describe(realm, thing.latest) };
};

const stopsAt = (view: View, things: readonly Actor[]) =>
  nearestFirst(things, view.cursor.spot).map((thing) => stopAt(view, thing));

export const unitsOf = (view: View, isWanted: (owner: number) => boolean) =>
  [...view.tracker.actors.values()].filter(
    ({ latest }) => view.realm.catalogue.unit(latest.kind) && isWanted(latest.owner),
  );

export const enemiesOf = (view: View) => unitsOf(view, (owner) => !view.realm.teams.isFriend(owner));

/** Units that stand together, the largest band first. Each is led by its oldest, so that it keeps its identity. */
export function bandsOf(units: readonly Actor[]): Actor[][] {
  const bands: Actor[][] = [];
  for (const unit of [...units].sort((a, b) => (a.latest.id < b.latest.id ? -1 : 1))) {
    const band = bands.find(([leader]) => distance(leader, unit) <= bandTiles);
    if (band) band.push(unit);
    else bands.push([unit]);
  }
  return bands.sort((a, b) => b.length - a.length);
}

function bandStop(view: View, band: readonly Actor[]): Stop {
  if (band.length === 1) return stopAt(view, band[0]);
  const thing = middleOf(band);
  const side = view.realm.teams.viewer === 0 ? "a" : sideOf(view.realm, thing.latest.owner);
  return { key: band[0].latest.id, spot: thing, thing, words: `${side} band of ${tally(kindsOf(band))}` };
}

export function ownUnits(view: View): Stop[] {
  return stopsAt(
    view,
    unitsOf(view, (owner) => owner === view.realm.teams.viewer),
  );
}

function buildingsOf(view: View, isWanted: (owner: number) => boolean): Stop[] {
  const ofSort = (walls: boolean) =>
    view.things().filter(({ latest }) => {
      const type = view.realm.catalogue.building(latest.kind);
      return type && isWanted(latest.owner) && isWall(type) === walls;
    });
  return [...stopsAt(view, ofSort(false)), ...stopsAt(view, ofSort(true))];
}

export const ownBuildings = (view: View) => buildingsOf(view, (owner) => owner === view.realm.teams.viewer);

/** And items that lie on the ground. */
export function deposits(view: View): Stop[] {
  return stopsAt(
    view,
    view
      .things()
      .filter(({ latest }) => isItem(latest.kind) || (view.realm.catalogue.deposit(latest.kind) && latest.health > 0)),
  );
}

/** Bands, the nearest to home first, and then buildings. */
export function threats(view: View): Stop[] {
  const bands = bandsOf(enemiesOf(view)).map((band) => bandStop(view, band));
  return [...stopsByDistance(bands, view.home), ...buildingsOf(view, (owner) => view.realm.teams.isStranger(owner))];
}

/** A start's middle is under its hall, where nobody can walk. */
function gateOf(start: Spot, from: Spot): Spot {
  const share = Math.min(gateTiles / distance(start, from), 1);
  return { x: start.x + (from.x - start.x) * share, y: start.y + (from.y - start.y) * share };
}

/** The mission's mark, and then home, the starts and holy sites that everyone knows, and what has been found. */
export function places(view: View): Stop[] {
  const { catalogue, teams } = view.realm;
  const { homes, holy_sites } = catalogue.settings;
  const found = view.things().filter(({ latest }) => latest.kind === holySite || isCave(latest.kind));
  const stops: Stop[] = [{ key: "home", spot: view.home, words: "home" }, ...stopsAt(view, found)];
  if (view.status?.mode !== "world") {
    for (const [seat, home] of homes.entries()) {
      const words = `${sideOf(view.realm, seat + 1)} start`;
      if (seat + 1 !== teams.viewer) stops.push({ key: `start ${seat}`, spot: gateOf(spotOf(home), view.home), words });
    }
    for (const [nth, spot] of holy_sites.map(spotOf).entries())
      if (found.every((site) => distance(site, spot) > 2)) stops.push({ key: nth, spot, words: "holy site, unseen" });
  }
  const mark = view.beacon ? [{ key: "mark", spot: view.beacon, words: "the objective" }] : [];
  return [...mark, ...stopsByDistance(stops, view.cursor.spot)];
}

/** Each has a free tile all round, so that building on them walls nobody in. */
export function clearPlots(view: View, type: BuildingType, near: Spot): Stop[] {
  const reach = 2 * plotSearchTiles + type.width;
  const fixed = view.landmarks.all().filter((other) => distance(other, near) < reach);
  const side = 2 * plotSearchTiles + 1;
  const candidates = Array.from({ length: side * side }, (_, nth) => {
    const [east, south] = [(nth % side) - plotSearchTiles, Math.floor(nth / side) - plotSearchTiles];
    return plotNear({ x: near.x + east, y: near.y + south }, type.width);
  });
  const chosen: Spot[] = [];
  for (const plot of nearestFirst(candidates, near)) {
    if (chosen.length === mostPlots || chosen.some((other) => distance(other, plot) < type.width + 1)) continue;
    if (!objectionToPlot({ ...plot, width: type.width + 2 }, { tileMap: view.tileMap, realm: view.realm, fixed }))
      chosen.push(plot);
  }
  return chosen.map((spot) => ({ key: `${spot.x} ${spot.y}`, spot, words: "clear plot" }));
}

export function groundAt({ tileMap }: View, spot: Spot): string {
  if (!tileMap.isExplored(spot)) return "unexplored";
  return phrase(grounds.get(groundOf(tileMap.tile(spot.x, spot.y))), tileMap.visibility(spot) < 128 && "out of sight");
}

/** The nearest few bands and fixed things, each with the way to it from the cursor. */
export function surroundings(view: View): string[] {
  const { spot } = view.cursor;
  const { catalogue, teams } = view.realm;
  const isNear = (thing: Spot) => distance(thing, spot) <= aroundTiles;
  const sides = [enemiesOf(view), unitsOf(view, (owner) => teams.isFriend(owner))];
  const bands = sides.flatMap((units) => bandsOf(units.filter(isNear)).map((band) => bandStop(view, band)));
  const fixed = view.things().filter((thing) => catalogue.isFixed(thing.latest.kind) && isNear(thing));
  return stopsByDistance([...bands, ...stopsAt(view, fixed)], spot)
    .slice(0, mostNamedAround)
    .map((stop) => phrase(stop.words, distance(stop.spot, spot) < 1 ? "here" : wayTo(stop.spot, spot)));
}
