import { BufferAttribute, BufferGeometry, Material } from "three";
import { expect, test } from "vitest";
import { TerrainLayer } from "../../src/draw/terrain_layer";
import type { Camera } from "../../src/map/camera";
import { chunkTiles } from "../../src/map/grid";
import type { TileMap } from "../../src/map/tile_map";

test("over a long journey with edits, the one batch shows each region's own shape and its room levels off", () => {
  let version = 0;
  const tileMap = { chunk: (x: number, y: number) => ({ x, y, version, everGlimpsed: true }), inSight: [] };
  const layer = new TerrainLayer(tileMap as unknown as TileMap, new Material(), (chunk) => {
    const corners = new Float32Array(3 * (3000 + (chunk.x % 7) * 300)).fill(chunk.x + 1000 * chunk.version);
    return new BufferGeometry().setAttribute("position", new BufferAttribute(corners, 3));
  });
  const { mesh } = layer;
  for (let x = 0; x < 800; ++x) {
    const origin = { x: (x + 0.5) * chunkTiles, y: 0.5 * chunkTiles };
    for (version of [0, 1]) {
      layer.show({ origin, footprint: () => [origin] } as unknown as Camera);
      const [{ instance }, ...others] = Reflect.get(layer, "shown");
      const { start, count } = mesh.getGeometryRangeAt(mesh.getGeometryIdAt(instance)) ?? { start: 0, count: 0 };
      const position = mesh.geometry.getAttribute("position");
      expect([others, position.getX(start), position.getZ(start + count - 1)]).toEqual([
        [],
        x + 1000 * version,
        x + 1000 * version,
      ]);
    }
  }
  expect(mesh.instanceCount).toBe(160);
  expect(mesh.geometry.getAttribute("position").count).toBeLessThan(1.6 * 160 * 3900);
  layer.forget();
  expect(mesh.instanceCount).toBe(0);
});
