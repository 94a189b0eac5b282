// The height of the ground, smoothed from the tiles' levels. Ground that can be walked on is never bent by a cliff.
import { chunkTiles } from "./grid";
import { type Measure, measure, PaddedChunk } from "./padded_chunk";
import { type Chunk, Ground, groundOf, levelOf, type TileMap } from "./tile_map";

const tilesPerLevel = 0.42;
const corners = chunkTiles + 1;
export const highestGround = 16 * tilesPerLevel + 1;

export const isStone = (tile: number) => groundOf(tile) === Ground.cliff || groundOf(tile) === Ground.rock;
const isWet = (tile: number) => [Ground.water, Ground.ford, Ground.flood].includes(groundOf(tile));
export const isVoid = (tile: number) => groundOf(tile) === Ground.nothing;

/** From 0 to 1, and always the same for the same arguments. */
export function noiseAt(x: number, y: number, purpose: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(purpose + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export const wet = measure(isWet);
/** Whatever is neither stone nor off the map. */
export const soil = measure((tile) => !isStone(tile) && !isVoid(tile));
const stone = measure(isStone);
const heightsWhere = (counted: Measure) => measure((tile) => counted[tile] * levelOf(tile) * tilesPerLevel);
const [wetHeight, soilHeight, stoneHeight] = [wet, soil, stone].map(heightsWhere);

function cornerHeight(patch: PaddedChunk, column: number, row: number, roughness: number): number {
  const mean = (heights: Measure, counted: Measure, reach: 1 | 2) =>
    patch.sum(heights, column, row, reach) / Math.max(patch.sum(counted, column, row, reach), 1);
  if (patch.sum(wet, column, row, 1) > 0) return mean(wetHeight, wet, 1);
  if (patch.sum(soil, column, row, 1) > 0) return mean(soilHeight, soil, 2);
  return mean(stoneHeight, stone, 1) + roughness * 0.55;
}

export class Heightmap {
  private readonly measured = new WeakMap<Chunk, { version: number; heights: Float32Array }>();

  constructor(private readonly tileMap: TileMap) {}

  /** At the chunk's 33 x 33 corners, row by row. */
  heightsOf(chunk: Chunk): Float32Array {
    const known = this.measured.get(chunk);
    if (known?.version === chunk.version) return known.heights;
    const patch = new PaddedChunk(this.tileMap, chunk);
    const heights = new Float32Array(corners * corners);
    for (let row = 0; row < corners; ++row) {
      for (let column = 0; column < corners; ++column) {
        const roughness = noiseAt(chunk.x * chunkTiles + column, chunk.y * chunkTiles + row, 0);
        heights[row * corners + column] = cornerHeight(patch, column, row, roughness);
      }
    }
    this.measured.set(chunk, { version: chunk.version, heights });
    return heights;
  }

  at(x: number, y: number): number {
    const [column, row] = [Math.floor(x), Math.floor(y)];
    const chunk = this.tileMap.chunk(column >> 5, row >> 5);
    if (!chunk) return 0;
    const heights = this.heightsOf(chunk);
    const index = (row & 31) * corners + (column & 31);
    const across = (left: number) => heights[left] + (heights[left + 1] - heights[left]) * (x - column);
    return across(index) + (across(index + corners) - across(index)) * (y - row);
  }
}
