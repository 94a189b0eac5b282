// Draws the regions in view, all in one call. Each one's shape is built when first seen.
import { BatchedMesh, type BufferGeometry, type Material, Matrix4 } from "three";
import type { Camera } from "../map/camera";
import { chunkKey, chunkTiles } from "../map/grid";
import { highestGround } from "../map/heightmap";
import { RegionCache } from "../map/region_cache";
import type { Chunk, TileMap } from "../map/tile_map";
import { clamp } from "../util/math";
import { fogReachTiles } from "./fog";

// Over twice the 64 regions that can be in view at once.
const mostShapes = 160;
const spareMsPerFrame = 2;
const firstCorners = 1 << 18;

interface Kept {
  geometry: number;
  instance: number;
  version: number;
}

export class TerrainLayer {
  readonly mesh: BatchedMesh;
  private readonly cache = new RegionCache<Kept>(mostShapes, (kept) => {
    this.shown.delete(kept);
    this.mesh.deleteGeometry(kept.geometry);
  });
  private readonly shown = new Set<Kept>();
  private readonly placing = new Matrix4();
  private corners = firstCorners;

  constructor(
    private readonly tileMap: TileMap,
    material: Material,
    private readonly shapeOf: (chunk: Chunk) => BufferGeometry,
  ) {
    // A shape is added before the one that it displaces is dropped.
    this.mesh = new BatchedMesh(mostShapes + 1, this.corners, 0, material);
    this.mesh.frustumCulled = false;
  }

  show(camera: Camera): void {
    const start = performance.now();
    for (const { instance } of this.shown) this.mesh.setVisibleAt(instance, false);
    this.shown.clear();
    for (const chunk of this.chunksInView(camera)) {
      this.build(chunk);
      const kept = this.cache.view(chunkKey(chunk.x, chunk.y));
      if (!kept) continue;
      this.placing.makeTranslation(chunk.x * chunkTiles - camera.origin.x, 0, chunk.y * chunkTiles - camera.origin.y);
      this.mesh.setMatrixAt(kept.instance, this.placing).setVisibleAt(kept.instance, true);
      this.shown.add(kept);
    }
    this.mesh.visible = this.shown.size > 0;
    // Spare time and room go to what the player's units see elsewhere.
    for (const chunk of this.tileMap.inSight) {
      if (performance.now() < start + spareMsPerFrame && this.cache.size < mostShapes) this.build(chunk);
    }
  }

  forget(): void {
    this.cache.clear();
  }

  private build(chunk: Chunk): void {
    const key = chunkKey(chunk.x, chunk.y);
    if (this.cache.peek(key)?.version === chunk.version) return;
    const shape = this.shapeOf(chunk);
    this.makeRoom(shape.getAttribute("position").count);
    const geometry = this.mesh.addGeometry(shape);
    const instance = this.mesh.addInstance(geometry);
    this.mesh.setVisibleAt(instance, false);
    this.cache.put(key, { geometry, instance, version: chunk.version });
  }

  private makeRoom(corners: number): void {
    if (corners <= this.mesh.unusedVertexCount) return;
    this.mesh.optimize();
    // Closing the gaps moves everything, so enough is left free to make that rare.
    const needed = this.corners - this.mesh.unusedVertexCount + corners;
    if (needed <= this.corners * 0.75) return;
    this.corners = Math.ceil(needed * 1.5);
    this.mesh.setGeometrySize(this.corners, 0);
  }

  private chunksInView(camera: Camera): Chunk[] {
    const corners = [...camera.footprint(0), ...camera.footprint(highestGround)];
    const range = (axis: "x" | "y") => {
      const all = corners.map((corner) => corner[axis]);
      const origin = camera.origin[axis];
      const ends = [Math.min(...all) - 1, Math.max(...all) + 1];
      return ends.map((end) => clamp(end, origin - fogReachTiles, origin + fogReachTiles - 1) >> 5);
    };
    const [[left, right], [top, bottom]] = [range("x"), range("y")];
    const loaded = [];
    for (let y = top; y <= bottom; ++y) {
      for (let x = left; x <= right; ++x) {
        const chunk = this.tileMap.chunk(x, y);
        if (chunk?.everGlimpsed) loaded.push(chunk);
      }
    }
    return loaded;
  }
}
