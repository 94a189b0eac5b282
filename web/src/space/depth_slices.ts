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
import type { Colour } from "../palette";
import type { Lens } from "./lens";
import { slices } from "./viewports";

/** A camera of three.js looks along -z, with +y up. */
const toCameraAxes = new Quaternion().setFromRotationMatrix(
  new Matrix4().makeBasis(new Vector3(0, -1, 0), new Vector3(0, 0, 1), new Vector3(-1, 0, 0)),
);
/** Neighbours overlap by this much, so that rounding opens no crack between them. */
const overlap = 1.001;
const scratch = new Vector3();

export interface Look {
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
  private readonly camera = new PerspectiveCamera();
  private readonly solid = slices
    .slice(0, -1)
    .map((slice) => ({ ...slice, scene: new Scene(), batches: new Map<Look, Batch>() }));

  constructor(readonly lens: Lens) {}

  /** Lists a copy for the next `render`, in each slice that it reaches into. Nothing of it is beyond `reach`. */
  add(look: Look, at: Vector3, reach: number, size: number, colour: Colour, alpha: number, pose: Pose): void {
    const { lens } = this;
    const { forward, right, up } = lens.offsetOf(at);
    const corner = Math.hypot(lens.width, lens.height) / 2 / lens.focalLength;
    if (Math.hypot(right, up) - reach > (forward + reach) * corner) return;
    const { x, y, z } = scratch.subVectors(at, lens.position);
    for (const { near, far, scene, batches } of this.solid) {
      if (forward + reach < near || forward - reach > far * overlap) continue;
      let batch = batches.get(look);
      if (!batch) {
        batch = new Batch(look.shape, look.material, look.order);
        batches.set(look, batch);
        scene.add(batch.mesh);
      }
      batch.add(x, y, z, size, colour, alpha, pose.x, pose.y, pose.z, pose.w);
    }
  }

  /** Into the renderer's viewport, over what is there. */
  render(renderer: WebGLRenderer): void {
    const { camera, lens } = this;
    camera.quaternion.multiplyQuaternions(lens.facing, toCameraAxes);
    const draw = (scene: Scene, near: number, far: number) => {
      Object.assign(camera, { near, far, fov: lens.degrees, aspect: lens.width / lens.height });
      camera.updateProjectionMatrix();
      renderer.render(scene, camera);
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
