// Draws the regions in view, all in one call. Each one's shape is built when first seen.
import { BatchedMesh, type BufferGeometry, type Material, Matrix4 } from "three";
import type { Camera } from "../camera";
import { chunkKey, chunkTiles, clamp } from "../grid";
import type { Land, Plot } from "../land";
import { RegionCache } from "../region_cache";
import { highestGround } from "../relief";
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
    private readonly land: Land,
    material: Material,
    private readonly shapeOf: (plot: Plot) => BufferGeometry,
  ) {
    // A shape is added before the one that it displaces is dropped.
    this.mesh = new BatchedMesh(mostShapes + 1, this.corners, 0, material);
    this.mesh.frustumCulled = false;
  }

  show(camera: Camera): void {
    const start = performance.now();
    for (const { instance } of this.shown) this.mesh.setVisibleAt(instance, false);
    this.shown.clear();
    for (const plot of this.plotsInView(camera)) {
      this.build(plot);
      const kept = this.cache.view(chunkKey(plot.x, plot.y));
      if (!kept) continue;
      this.placing.makeTranslation(plot.x * chunkTiles - camera.origin.x, 0, plot.y * chunkTiles - camera.origin.y);
      this.mesh.setMatrixAt(kept.instance, this.placing).setVisibleAt(kept.instance, true);
      this.shown.add(kept);
    }
    this.mesh.visible = this.shown.size > 0;
    // Spare time and room go to what the player's units see elsewhere.
    for (const plot of this.land.inSight) {
      if (performance.now() < start + spareMsPerFrame && this.cache.size < mostShapes) this.build(plot);
    }
  }

  forget(): void {
    this.cache.clear();
  }

  private build(plot: Plot): void {
    const key = chunkKey(plot.x, plot.y);
    if (this.cache.peek(key)?.version === plot.version) return;
    const shape = this.shapeOf(plot);
    this.makeRoom(shape.getAttribute("position").count);
    const geometry = this.mesh.addGeometry(shape);
    const instance = this.mesh.addInstance(geometry);
    this.mesh.setVisibleAt(instance, false);
    this.cache.put(key, { geometry, instance, version: plot.version });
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

  private plotsInView(camera: Camera): Plot[] {
    const corners = [...camera.footprint(0), ...camera.footprint(highestGround)];
    const range = (axis: "x" | "y") => {
      const all = corners.map((corner) => corner[axis]);
      const origin = camera.origin[axis];
      const ends = [Math.min(...all) - 1, Math.max(...all) + 1];
      return ends.map((end) => clamp(end, origin - fogReachTiles, origin + fogReachTiles - 1) >> 5);
    };
    const [[left, right], [top, bottom]] = [range("x"), range("y")];
    const plots = [];
    for (let y = top; y <= bottom; ++y) {
      for (let x = left; x <= right; ++x) {
        const plot = this.land.plot(x, y);
        if (plot?.everGlimpsed) plots.push(plot);
      }
    }
    return plots;
  }
}
