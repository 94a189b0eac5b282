// The ground that this player has been sent, and how much of it the player has seen. Its memory is bounded: past
// `mostChunks`, the ground that was known longest ago is forgotten.
import type { ChunkTiles, Update } from "../net/messages";
import { clamp } from "../util/math";
import { type Bounds, chunkKey, chunksAround, chunkTiles, distance, isWithin, keptWithin, type Spot } from "./grid";
import { RegionCache } from "./region_cache";

const mostChunks = 8192;
const tilesEach = chunkTiles * chunkTiles;
/** Beyond what has been seen, the land fades into darkness over this many tiles. */
const hazeTiles = 30;
/** Of `Chunk.explored`: from here up a tile has been seen, and below it is haze. */
export const seenLevel = 208;

/** As in src/terrain/chunk.h. */
export const Ground = {
  grass: 0,
  meadow: 1,
  sand: 2,
  dirt: 3,
  ford: 4,
  ice: 5,
  ash: 6,
  mud: 7,
  water: 8,
  forest: 9,
  cliff: 10,
  rock: 11,
  flood: 12,
  nothing: 15,
};
export const groundOf = (tile: number) => tile & 15;
export const levelOf = (tile: number) => tile >> 4;
export const indexInChunk = (x: number, y: number) => (y & 31) * chunkTiles + (x & 31);

export class Chunk {
  readonly explored = new Uint8Array(tilesEach);
  /** From 0 to 255, soft at the edge of sight. */
  readonly visible = new Uint8Array(tilesEach);
  readonly stoodOn = new Uint8Array(tilesEach);
  everGlimpsed = false;
  /** Changes with its tiles and with its neighbours'. */
  version = 0;

  constructor(
    readonly x: number,
    readonly y: number,
    public tiles: Uint8Array,
  ) {}
}

export type ExploredChunk = ChunkTiles & { explored: Uint8Array };

interface Brush {
  reach: number;
  levels: Uint8Array;
}

function brush(reach: number, level: (distance: number) => number): Brush {
  const side = 2 * reach + 1;
  const at = (index: number) => level(Math.hypot((index % side) - reach, Math.floor(index / side) - reach));
  return { reach, levels: Uint8Array.from({ length: side * side }, (_, index) => clamp(at(index), 0, 255)) };
}

export class TileMap {
  width = 0;
  height = 0;
  /** The other maps that the player is on. They share the main one's coordinates, and lie beyond its edge. */
  innerMaps: Bounds[] = [];
  /** Rises whenever the fog may have changed. */
  fogVersion = 0;
  readonly inSight = new Set<Chunk>();
  private readonly loaded = new RegionCache<Chunk>(mostChunks);
  private lastFound?: Chunk;
  private versions = 0;
  private brushes?: { sight: number; visible: Brush; explored: Brush };

  chunk(x: number, y: number): Chunk | undefined {
    // Nearly every look-up is for the same chunk as the last.
    if (this.lastFound?.x !== x || this.lastFound.y !== y) this.lastFound = this.loaded.peek(chunkKey(x, y));
    return this.lastFound;
  }

  get mainMap(): Bounds {
    return { left: 0, top: 0, width: this.width, height: this.height };
  }

  /** The nearest one. */
  mapAt(spot: Spot): Bounds {
    const gap = (map: Bounds) => distance(spot, keptWithin(spot, map));
    return this.innerMaps.reduce((best, map) => (gap(map) < gap(best) ? map : best), this.mainMap);
  }

  isOnAMap(spot: Spot): boolean {
    return isWithin(spot, this.mapAt(spot));
  }

  tile(x: number, y: number): number {
    return this.chunk(x >> 5, y >> 5)?.tiles[indexInChunk(x, y)] ?? Ground.nothing;
  }

  /** From 0 to 255. */
  visibility({ x, y }: Spot): number {
    return this.chunk(x >> 5, y >> 5)?.visible[indexInChunk(x, y)] ?? 0;
  }

  isExplored({ x, y }: Spot): boolean {
    return (this.chunk(x >> 5, y >> 5)?.explored[indexInChunk(x, y)] ?? 0) >= seenLevel;
  }

  /** The `most` chunks that were known last, of those that have been glimpsed. */
  exploredChunks(most: number): ExploredChunk[] {
    const glimpsed = this.loaded.values().filter((chunk) => chunk.everGlimpsed);
    return glimpsed.slice(-most).map(({ x, y, tiles, explored }) => ({ x, y, tiles, explored }));
  }

  /** Adds what was explored before. Ground that has been sent since stays as it is. */
  restore(kept: readonly ExploredChunk[]): void {
    this.put(kept.filter(({ x, y }) => !this.chunk(x, y)));
    for (const { x, y, explored } of kept) {
      const chunk = this.chunk(x, y);
      if (!chunk) continue;
      chunk.everGlimpsed = true;
      for (const [index, level] of explored.entries()) chunk.explored[index] = Math.max(chunk.explored[index], level);
    }
    ++this.fogVersion;
  }

  /** Keeps the ground, but as if none of it had been seen. */
  unexplore(): void {
    for (const chunk of this.loaded.values()) {
      for (const layer of [chunk.explored, chunk.visible, chunk.stoodOn]) layer.fill(0);
      chunk.everGlimpsed = false;
    }
    this.inSight.clear();
  }

  /** For a viewer who has no fog. */
  revealAll(): void {
    for (const chunk of this.loaded.values()) {
      if (this.inSight.has(chunk)) continue;
      chunk.explored.fill(255);
      chunk.visible.fill(255);
      chunk.everGlimpsed = true;
      this.inSight.add(chunk);
      ++this.fogVersion;
    }
  }

  forget(): void {
    this.loaded.clear();
    this.lastFound = undefined;
    this.innerMaps = [];
    this.inSight.clear();
  }

  take({ status, chunks }: Pick<Update, "status" | "chunks">): void {
    this.width = status.width;
    this.height = status.height;
    for (const key of chunksAround(status.known).keys()) this.loaded.view(key);
    this.put(chunks);
  }

  private put(chunks: readonly ChunkTiles[]): void {
    for (const { x, y, tiles } of chunks) {
      const chunk = this.chunk(x, y);
      if (chunk?.tiles.every((tile, index) => tile === tiles[index])) continue;
      if (chunk) chunk.tiles = tiles;
      else this.loaded.put(chunkKey(x, y), new Chunk(x, y, tiles));
      this.loaded.view(chunkKey(x, y));
      for (const key of chunksAround([[x, y]]).keys()) {
        const near = this.loaded.peek(key);
        if (near) near.version = ++this.versions;
      }
    }
  }

  /** What these onlookers see becomes all that is visible. */
  look(onlookers: readonly Spot[], sight: number): void {
    if (this.brushes?.sight !== sight) {
      const haze = (distance: number) => (seenLevel - 1) * (1 - (distance - sight) / hazeTiles);
      this.brushes = {
        sight,
        visible: brush(Math.ceil(sight) + 1, (distance) => (sight + 1.25 - distance) * 102),
        explored: brush(Math.ceil(sight) + hazeTiles, (distance) =>
          distance > sight ? haze(distance) : seenLevel + (sight - distance) * 32,
        ),
      };
    }
    for (const chunk of this.inSight) chunk.visible.fill(0);
    this.inSight.clear();
    const done = new Set<number>();
    for (const onlooker of onlookers) {
      const [x, y] = [Math.floor(onlooker.x), Math.floor(onlooker.y)];
      const chunk = this.chunk(x >> 5, y >> 5);
      if (!chunk || done.has(y * this.width + x)) continue;
      done.add(y * this.width + x);
      this.paint("visible", this.brushes.visible, x, y);
      const index = indexInChunk(x, y);
      if (!chunk.stoodOn[index] && this.paint("explored", this.brushes.explored, x, y)) chunk.stoodOn[index] = 1;
    }
    ++this.fogVersion;
  }

  /** False if some of the ground that it covers has yet to arrive. */
  private paint(layer: "visible" | "explored", { reach, levels }: Brush, centreX: number, centreY: number): boolean {
    let whole = true;
    const [left, top, side] = [centreX - reach, centreY - reach, 2 * reach + 1];
    for (let row = top >> 5; row <= (centreY + reach) >> 5; ++row) {
      for (let column = left >> 5; column <= (centreX + reach) >> 5; ++column) {
        const chunk = this.chunk(column, row);
        const onMap = column >= 0 && row >= 0 && column * chunkTiles < this.width && row * chunkTiles < this.height;
        if (!chunk && onMap) whole = false;
        if (!chunk) continue;
        if (layer === "visible") this.inSight.add(chunk);
        chunk.everGlimpsed = true;
        const cells = chunk[layer];
        const right = Math.min(left + side, (column + 1) * chunkTiles);
        const bottom = Math.min(top + side, (row + 1) * chunkTiles);
        for (let y = Math.max(top, row * chunkTiles); y < bottom; ++y) {
          for (let x = Math.max(left, column * chunkTiles); x < right; ++x) {
            const index = indexInChunk(x, y);
            cells[index] = Math.max(cells[index], levels[(y - top) * side + x - left]);
          }
        }
      }
    }
    return whole;
  }
}
