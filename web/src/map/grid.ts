// Regions and their chunks of ground share one grid.
import { clamp } from "../util/math";

export const chunkTiles = 32;

export interface Spot {
  x: number;
  y: number;
}

/** The extent of a map, in tiles. */
export interface Bounds {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The nearest spot that is at least `inset` inside. */
export const keptWithin = ({ x, y }: Spot, { left, top, width, height }: Bounds, inset = 0): Spot => ({
  x: clamp(x, left + inset, left + width - inset),
  y: clamp(y, top + inset, top + height - inset),
});

export const distance = (one: Spot, other: Spot) => Math.hypot(one.x - other.x, one.y - other.y);

export const isWithin = (spot: Spot, bounds: Bounds) => distance(spot, keptWithin(spot, bounds)) === 0;

export const centreOf = (spots: readonly Spot[]): Spot => ({
  x: spots.reduce((sum, { x }) => sum + x, 0) / spots.length,
  y: spots.reduce((sum, { y }) => sum + y, 0) / spots.length,
});

/** A position of the JSON protocol, in thousandths of a tile. */
export type Position = readonly [x: number, y: number];
export const positionOf = ({ x, y }: Spot): Position => [Math.round(x * 1000), Math.round(y * 1000)];
export const spotOf = ([x, y]: Position): Spot => ({ x: x / 1000, y: y / 1000 });

/** Distinct for every chunk of the largest map, and for those just outside it. */
export const chunkKey = (x: number, y: number) => (y + 64) * 33000 + x + 64;

/** The client holds the ground in and next to the regions that it knows. */
export function chunksAround(regions: readonly (readonly [number, number])[]): Map<number, Spot> {
  const chunks = new Map<number, Spot>();
  for (const [column, row] of regions) {
    for (let y = row - 1; y <= row + 1; ++y) {
      for (let x = column - 1; x <= column + 1; ++x) chunks.set(chunkKey(x, y), { x, y });
    }
  }
  return chunks;
}
