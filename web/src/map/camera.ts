// A camera that looks down on a map, north up. The scene's x is east, its y up and its z south.
import { PerspectiveCamera, Vector3 } from "three";
import { clamp } from "../util/math";
import { type Bounds, chunkTiles, keptWithin, type Spot } from "./grid";
import { type Heightmap, highestGround } from "./heightmap";
import type { TileMap } from "./tile_map";

const pitch = (46 * Math.PI) / 180;
const [nearest, farthest] = [14, 110];

export class Camera {
  readonly perspective = new PerspectiveCamera(32, 1, 2, 400);
  readonly focus: Spot = { x: 0, y: 0 };
  /** The tile at the scene's zero. It follows the focus, since a float cannot place a unit a million tiles out. */
  readonly origin: Spot = { x: 0, y: 0 };
  /** The map that it was last sent to, which panning cannot leave. */
  map: Bounds = { left: 0, top: 0, width: 0, height: 0 };
  /** The canvas, in CSS pixels. */
  width = 1;
  height = 1;
  private wantedDistance: number;
  private altitude = 0;
  private readonly scratch = new Vector3();

  constructor(
    private readonly tileMap: TileMap,
    private readonly heightmap: Heightmap,
    private distance = 40,
  ) {
    this.wantedDistance = distance;
  }

  /** At the focus. */
  get pixelsPerTile(): number {
    return this.height / (2 * this.distance * Math.tan((this.perspective.fov * Math.PI) / 360));
  }

  get isFarthest(): boolean {
    return this.distance > farthest - 1;
  }

  resize(width: number, height: number): void {
    this.width = Math.max(width, 1);
    this.height = Math.max(height, 1);
    this.perspective.aspect = this.width / this.height;
    this.perspective.updateProjectionMatrix();
  }

  /** At once, so that nothing slides away from under the pointer afterwards. */
  lookAt(spot: Spot): void {
    this.altitude = this.heightmap.at(spot.x, spot.y);
    this.map = this.tileMap.mapAt(spot);
    this.moveTo(spot);
  }

  private moveTo(spot: Spot): void {
    Object.assign(this.focus, keptWithin(spot, this.map));
    this.place();
  }

  pan(rightPixels: number, downPixels: number): void {
    const { focus, pixelsPerTile } = this;
    this.moveTo({
      x: focus.x + rightPixels / pixelsPerTile,
      y: focus.y + downPixels / pixelsPerTile / Math.sin(pitch),
    });
  }

  zoom(factor: number): void {
    this.wantedDistance = clamp(this.wantedDistance * factor, nearest, farthest);
  }

  ease(elapsedMs: number): void {
    this.distance += (this.wantedDistance - this.distance) * (1 - Math.exp(-elapsedMs / 70));
    this.altitude += (this.heightmap.at(this.focus.x, this.focus.y) - this.altitude) * (1 - Math.exp(-elapsedMs / 500));
    this.place();
  }

  /** The pixel that shows a point `lift` tiles above the ground. */
  toScreen({ x, y }: Spot, lift = 0): Spot {
    const point = this.scratch
      .set(x - this.origin.x, this.heightmap.at(x, y) + lift, y - this.origin.y)
      .project(this.perspective);
    // Behind the camera, a projection folds back onto the screen.
    if (point.z > 1) return { x: Number.NaN, y: Number.NaN };
    return { x: ((point.x + 1) / 2) * this.width, y: ((1 - point.y) / 2) * this.height };
  }

  toGround(pixel: Spot): Spot {
    let height = highestGround;
    let spot = this.atHeight(pixel, height);
    while (height > this.heightmap.at(spot.x, spot.y)) {
      height -= 0.05;
      spot = this.atHeight(pixel, height);
    }
    return spot;
  }

  /** The screen's corners on a level plane, clockwise from the top left. */
  footprint(height = this.altitude): Spot[] {
    const corners = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ];
    return corners.map(([x, y]) => this.atHeight({ x: x * this.width, y: y * this.height }, height));
  }

  private atHeight(pixel: Spot, height: number): Spot {
    const eye = this.perspective.position;
    const ray = this.scratch.set((pixel.x / this.width) * 2 - 1, 1 - (pixel.y / this.height) * 2, 0.5);
    ray.unproject(this.perspective).sub(eye);
    const length = (height - eye.y) / ray.y;
    return { x: this.origin.x + eye.x + ray.x * length, y: this.origin.y + eye.z + ray.z * length };
  }

  private place(): void {
    this.origin.x = Math.round(this.focus.x / chunkTiles) * chunkTiles;
    this.origin.y = Math.round(this.focus.y / chunkTiles) * chunkTiles;
    const [x, z] = [this.focus.x - this.origin.x, this.focus.y - this.origin.y];
    this.perspective.position.set(
      x,
      this.altitude + this.distance * Math.sin(pitch),
      z + this.distance * Math.cos(pitch),
    );
    this.perspective.lookAt(x, this.altitude, z);
    this.perspective.updateMatrixWorld();
  }
}
