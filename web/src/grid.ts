// Regions and their chunks of ground share one grid.

export const chunkTiles = 32;

export interface Spot {
  x: number;
  y: number;
}

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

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
