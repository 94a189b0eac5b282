// A chunk's tiles with a margin of its neighbours', for working out what lies round each tile's corners.
import { chunkTiles } from "./grid";
import type { Chunk, TileMap } from "./tile_map";

const margin = 2;
const side = chunkTiles + 2 * margin;

/** A number for each of the 256 possible tiles. */
export type Measure = Float32Array;

export const measure = (of: (tile: number) => number | boolean): Measure =>
  Float32Array.from({ length: 256 }, (_, tile) => Number(of(tile)));

/** Columns and rows count from the chunk's top left. */
export class PaddedChunk {
  private readonly tiles = new Uint8Array(side * side);

  constructor(tileMap: TileMap, chunk: Chunk) {
    for (let row = 0; row < side; ++row) {
      for (let column = 0; column < side; ++column) {
        const x = chunk.x * chunkTiles + column - margin;
        this.tiles[row * side + column] = tileMap.tile(x, chunk.y * chunkTiles + row - margin);
      }
    }
  }

  tile(column: number, row: number): number {
    return this.tiles[(row + margin) * side + column + margin];
  }

  /** Over the square that reaches one or two tiles each way from a tile's top left corner. */
  sum(values: Measure, column: number, row: number, reach: 1 | 2): number {
    let total = 0;
    for (let y = row - reach; y < row + reach; ++y) {
      for (let x = column - reach; x < column + reach; ++x) total += values[this.tile(x, y)];
    }
    return total;
  }
}
