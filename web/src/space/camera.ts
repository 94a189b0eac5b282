// The camera. Its sums are in doubles, and the GPU is given only lengths from it, so nothing jitters at any distance.
import { Quaternion, Vector3 } from "three";
import type { Offset } from "../audio/offset";
import { toLocal } from "./bodies";

export interface Pixel {
  x: number;
  y: number;
}

const scratch = new Vector3();

export class SpaceCamera {
  /** From the followed body. */
  readonly position = new Vector3();
  /** As a body's: it looks along +x, with +z up. */
  readonly facing = new Quaternion();
  /** From the top of the picture to the bottom. */
  readonly degrees = 60;
  /** In CSS pixels. */
  width = 1;
  height = 1;

  /** Pixels for each metre, of something a metre away. */
  get focalLength(): number {
    return this.height / 2 / Math.tan((this.degrees * Math.PI) / 360);
  }

  offsetOf(point: Vector3): Offset {
    return toLocal(this.facing, scratch.subVectors(point, this.position));
  }

  /** Undefined behind the camera. */
  pixelOf(point: Vector3): Pixel | undefined {
    const { right, up, forward } = this.offsetOf(point);
    if (forward <= 0) return undefined;
    const scale = this.focalLength / forward;
    return { x: this.width / 2 + right * scale, y: this.height / 2 - up * scale };
  }

  pixelsAcross(metres: number, at: Vector3): number {
    return (metres * this.focalLength) / at.distanceTo(this.position);
  }

  shows(pixel: Pixel | undefined): pixel is Pixel {
    return pixel !== undefined && pixel.x >= 0 && pixel.y >= 0 && pixel.x <= this.width && pixel.y <= this.height;
  }
}
