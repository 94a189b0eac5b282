// The height of the ground, smoothed from the tiles' levels. Ground that can be walked on is never bent by a cliff.
import { chunkTiles } from "./grid";
import { Ground, groundOf, type Land, levelOf, type Plot } from "./land";

const tilesPerLevel = 0.42;
const corners = chunkTiles + 1;
export const highestGround = 16 * tilesPerLevel + 1;

export const isStone = (tile: number) => groundOf(tile) === Ground.cliff || groundOf(tile) === Ground.rock;
export const isWet = (tile: number) => groundOf(tile) === Ground.water || groundOf(tile) === Ground.ford;
export const isVoid = (tile: number) => groundOf(tile) === Ground.nothing;

/** From 0 to 1, and always the same for the same arguments. */
export function scatter(x: number, y: number, purpose: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(purpose + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** The square of tiles that reaches `reach` each way from the corner at the top left of tile (x, y). */
export function tilesRound(land: Land, x: number, y: number, reach: number): number[] {
  const tiles = [];
  for (let row = y - reach; row < y + reach; ++row) {
    for (let column = x - reach; column < x + reach; ++column) tiles.push(land.tile(column, row));
  }
  return tiles;
}

const meanHeight = (tiles: number[]) =>
  (tiles.reduce((sum, tile) => sum + levelOf(tile), 0) / Math.max(tiles.length, 1)) * tilesPerLevel;

function cornerHeight(land: Land, x: number, y: number): number {
  const touching = tilesRound(land, x, y, 1).filter((tile) => !isVoid(tile));
  if (touching.some(isWet)) return meanHeight(touching.filter(isWet));
  if (touching.every(isStone)) return meanHeight(touching) + scatter(x, y, 0) * 0.55;
  return meanHeight(tilesRound(land, x, y, 2).filter((tile) => !isStone(tile) && !isVoid(tile)));
}

export class Relief {
  private readonly measured = new WeakMap<Plot, { version: number; heights: Float32Array }>();

  constructor(private readonly land: Land) {}

  /** At the plot's 33 x 33 corners, row by row. */
  heightsOf(plot: Plot): Float32Array {
    const known = this.measured.get(plot);
    if (known?.version === plot.version) return known.heights;
    const heights = Float32Array.from({ length: corners * corners }, (_, index) =>
      cornerHeight(
        this.land,
        plot.x * chunkTiles + (index % corners),
        plot.y * chunkTiles + Math.floor(index / corners),
      ),
    );
    this.measured.set(plot, { version: plot.version, heights });
    return heights;
  }

  at(x: number, y: number): number {
    const [column, row] = [Math.floor(x), Math.floor(y)];
    const plot = this.land.plot(column >> 5, row >> 5);
    if (!plot) return 0;
    const heights = this.heightsOf(plot);
    const index = (row & 31) * corners + (column & 31);
    const across = (left: number) => heights[left] + (heights[left + 1] - heights[left]) * (x - column);
    return across(index) + (across(index + corners) - across(index)) * (y - row);
  }
}
