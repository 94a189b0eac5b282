// Where a building would stand, and why it could not. It follows `Plot::near` and `validate_plot` in the rules.
import { distance, Ground, groundOf, type Spot, type TileMap } from "@myriad/web/map";
import type { Sighting } from "@myriad/web/net";
import { type BuildingType, holySite, isItem } from "../state/catalogue";
import type { Realm } from "../state/realm";

// Each piece is a command, and a server limits how fast those come.
export const longestWall = 32;
const shieldedDistance = 8;

interface Plot extends Spot {
  width: number;
}

export interface PlannedPlot extends Plot {
  objection: string;
}

interface PlacementContext {
  tileMap: Pick<TileMap, "tile" | "visibility" | "height">;
  realm: Realm;
  /** Buildings, deposits and holy sites. */
  fixed: readonly Sighting[];
}

export function plotNear({ x, y }: Spot, width: number): Plot {
  const snapped = (at: number) => Math.floor(at - width / 2 + 0.5) + width / 2;
  return { x: snapped(x), y: snapped(y), width };
}

export const isWall = (type: BuildingType) => type.defence && type.damage === 0;

/** Each shares a side with the last, so that nothing slips between two corners. */
export function plotsAlong(from: Spot, to: Spot, width: number): Plot[] {
  const first = plotNear(from, width);
  const [east, south] = [Math.round((to.x - first.x) / width), Math.round((to.y - first.y) / width)];
  const plots = [first];
  for (let [across, down] = [0, 0]; plots.length < longestWall && across + down < Math.abs(east) + Math.abs(south); ) {
    if ((across + 0.5) * Math.abs(south) < (down + 0.5) * Math.abs(east)) ++across;
    else ++down;
    plots.push({ x: first.x + Math.sign(east) * across * width, y: first.y + Math.sign(south) * down * width, width });
  }
  return plots;
}

export function objectionToPlot(plot: Plot, { tileMap, realm, fixed }: PlacementContext): string {
  const half = plot.width / 2;
  if (tileMap.visibility(plot) < 128) return "You cannot see there";
  if (plot.y > tileMap.height) return "Nothing can be built in a cave";
  for (let y = plot.y - half; y < plot.y + half; ++y) {
    for (let x = plot.x - half; x < plot.x + half; ++x) {
      const ground = groundOf(tileMap.tile(x, y));
      if (ground >= Ground.water || ground === Ground.ice) return "The ground there is not clear";
    }
  }
  for (const other of fixed) {
    if (isItem(other.kind)) continue;
    const gap = Math.max(Math.abs(other.x - plot.x), Math.abs(other.y - plot.y)) - half - other.radius;
    if (other.kind === holySite && gap < 1) return "Nothing may be built on a holy site";
    if (gap < 0) return "Something stands there";
    if (realm.affairs?.shield_until && realm.teams.isStranger(other.owner) && distance(other, plot) <= shieldedDistance)
      return "You cannot build beside another realm while you are shielded";
  }
  return "";
}

/** One plot, or a line of them for a wall that is being dragged. Those past what the realm can pay for say so. */
export function plan(type: BuildingType, to: Spot, from: Spot | undefined, around: PlacementContext): PlannedPlot[] {
  const plots = from && isWall(type) ? plotsAlong(from, to, type.width) : [plotNear(to, type.width)];
  let paidFor = 0;
  return plots.map((plot) => ({
    ...plot,
    objection: objectionToPlot(plot, around) || around.realm.objectionToPaying(type.cost, ++paidFor),
  }));
}
