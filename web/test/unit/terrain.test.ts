import { expect, test } from "vitest";
import { chunkGeometry } from "../../src/draw/terrain";
import { Heightmap, noiseAt } from "../../src/map/heightmap";
import { type Chunk, Ground, TileMap } from "../../src/map/tile_map";
import type { Status } from "../../src/net/messages";

/** Two regions side by side. */
function mapOf(tileAt: (x: number, y: number) => number) {
  const tileMap = new TileMap();
  const tilesOf = (x: number) =>
    Uint8Array.from({ length: 1024 }, (_, index) => tileAt(x * 32 + (index & 31), index >> 5));
  const chunks = [0, 1].map((x) => ({ x, y: 0, tiles: tilesOf(x) }));
  tileMap.take({ status: { width: 64, height: 32, known: [] } as unknown as Status, chunks });
  return { tileMap, heightmap: new Heightmap(tileMap), chunks: [0, 1].map((x) => tileMap.chunk(x, 0) as Chunk) };
}

test("any tiles make a whole mesh, and neighbours meet without a crack", () => {
  const { tileMap, heightmap, chunks } = mapOf((x, y) => Math.floor(noiseAt(x, y, 99) * 256));
  for (const chunk of chunks) {
    const { position, paint } = chunkGeometry(tileMap, heightmap, chunk).attributes;
    expect(position.count).toBeGreaterThan(5000);
    expect(paint.count).toBe(position.count);
    expect(position.array.every(Number.isFinite)).toBe(true);
  }
  const edge = (chunk: Chunk, column: number) => heightmap.heightsOf(chunk).filter((_, index) => index % 33 === column);
  expect(edge(chunks[0], 32)).toEqual(edge(chunks[1], 0));
});

test("level ground stays level up to the foot of a cliff", () => {
  const { heightmap } = mapOf((x) => (x < 32 ? Ground.grass | (2 << 4) : Ground.cliff | (7 << 4)));
  expect(heightmap.at(31.99, 10)).toBeCloseTo(heightmap.at(5, 10));
  expect(heightmap.at(34, 10)).toBeGreaterThan(heightmap.at(5, 10) + 2);
});
