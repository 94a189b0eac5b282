// Keeps a mesh in the scene for each region in view. Meshes are built when first seen.
import { type BufferGeometry, Group, type Material, Mesh } from "three";
import type { Camera } from "../camera";
import { chunkKey, chunkTiles, clamp } from "../grid";
import type { Land, Plot } from "../land";
import { RegionCache } from "../region_cache";
import { highestGround } from "../relief";
import { fogReachTiles } from "./fog";

// Over twice the 64 regions that can be in view at once.
const mostMeshes = 160;
const spareMsPerFrame = 2;

export class TerrainLayer {
  readonly group = new Group();
  private readonly cache = new RegionCache<{ mesh: Mesh; version: number }>(mostMeshes, ({ mesh }) =>
    mesh.geometry.dispose(),
  );

  constructor(
    private readonly land: Land,
    private readonly material: Material,
    private readonly shapeOf: (plot: Plot) => BufferGeometry,
  ) {}

  show(camera: Camera): void {
    const start = performance.now();
    const shown = [];
    for (const plot of this.plotsInView(camera)) {
      this.build(plot);
      const mesh = this.cache.view(chunkKey(plot.x, plot.y))?.mesh;
      if (!mesh) continue;
      mesh.position.set(plot.x * chunkTiles - camera.origin.x, 0, plot.y * chunkTiles - camera.origin.y);
      shown.push(mesh);
    }
    this.group.clear();
    if (shown.length > 0) this.group.add(...shown);
    // Spare time and room go to what the player's units see elsewhere.
    for (const plot of this.land.inSight) {
      if (performance.now() < start + spareMsPerFrame && this.cache.size < mostMeshes) this.build(plot);
    }
  }

  forget(): void {
    this.cache.clear();
  }

  private build(plot: Plot): void {
    const key = chunkKey(plot.x, plot.y);
    if (this.cache.peek(key)?.version === plot.version) return;
    this.cache.put(key, { mesh: new Mesh(this.shapeOf(plot), this.material), version: plot.version });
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
