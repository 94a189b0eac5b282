// Draws the slices that were declared to the server, farthest first, each with the whole depth buffer to itself.
// The last holds the sky, which is painted in order and needs no depth.
import {
  type BufferGeometry,
  type Material,
  Matrix4,
  PerspectiveCamera,
  Quaternion,
  Scene,
  Vector3,
  type WebGLRenderer,
} from "three";
import { Batch } from "../draw/batch";
import type { Colour } from "../draw/colours";
import type { SpaceCamera } from "./camera";
import { slices } from "./viewports";

/** A camera of three.js looks along -z, with +y up. */
const toCameraAxes = new Quaternion().setFromRotationMatrix(
  new Matrix4().makeBasis(new Vector3(0, -1, 0), new Vector3(0, 0, 1), new Vector3(-1, 0, 0)),
);
/** Neighbours overlap by this much, so that rounding opens no crack between them. */
const overlap = 1.001;
const scratch = new Vector3();

export interface Drawable {
  shape: BufferGeometry;
  material: Material;
  order: number;
}

/** The four numbers that a batch's shader calls `pose`. */
export interface Pose {
  x: number;
  y: number;
  z: number;
  w?: number;
}

export class DepthSlices {
  /** Its shaders are given directions. */
  readonly sky = new Scene();
  private readonly perspective = new PerspectiveCamera();
  private readonly solid = slices
    .slice(0, -1)
    .map((slice) => ({ ...slice, scene: new Scene(), batches: new Map<Drawable, Batch>() }));

  constructor(readonly camera: SpaceCamera) {}

  /** Lists a copy for the next `render`, in each slice that it reaches into. Nothing of it is beyond `reach`. */
  add(drawable: Drawable, at: Vector3, reach: number, size: number, colour: Colour, alpha: number, pose: Pose): void {
    const { camera } = this;
    const { forward, right, up } = camera.offsetOf(at);
    const corner = Math.hypot(camera.width, camera.height) / 2 / camera.focalLength;
    if (Math.hypot(right, up) - reach > (forward + reach) * corner) return;
    const { x, y, z } = scratch.subVectors(at, camera.position);
    for (const { near, far, scene, batches } of this.solid) {
      if (forward + reach < near || forward - reach > far * overlap) continue;
      let batch = batches.get(drawable);
      if (!batch) {
        batch = new Batch(drawable.shape, drawable.material, drawable.order);
        batches.set(drawable, batch);
        scene.add(batch.mesh);
      }
      batch.add(x, y, z, size, colour, alpha, pose.x, pose.y, pose.z, pose.w);
    }
  }

  /** Into the renderer's viewport, over what is there. */
  render(renderer: WebGLRenderer): void {
    const { perspective, camera } = this;
    perspective.quaternion.multiplyQuaternions(camera.facing, toCameraAxes);
    const draw = (scene: Scene, near: number, far: number) => {
      Object.assign(perspective, { near, far, fov: camera.degrees, aspect: camera.width / camera.height });
      perspective.updateProjectionMatrix();
      renderer.render(scene, perspective);
    };
    draw(this.sky, 0.1, 10);
    for (const { near, far, scene, batches } of [...this.solid].reverse()) {
      for (const batch of batches.values()) batch.commit();
      if (!scene.children.some((mesh) => mesh.visible)) continue;
      renderer.clearDepth();
      draw(scene, near, far * overlap);
    }
  }
}
