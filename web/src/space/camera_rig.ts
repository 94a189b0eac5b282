// Places the camera: in the cockpit, behind the ship, and from there back and up until the system lies flat below.
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { clamp } from "../util/math";
import type { SpaceCamera } from "./camera";
import { metresPerAu } from "./lengths";

const farthest = 90 * metresPerAu;
const chaseRadii = 4.2;
const chaseRise = 0.24;
/** Over these distances the camera stops turning with the ship. */
const [lastChase, firstOverhead] = [5e3, 3e6];
const overhead = new Quaternion().setFromEuler(new Euler(0, 0.95, Math.PI / 2, "ZYX"));
const [turnsPerSecond, zoomsPerSecond] = [7, 6];

export class CameraRig {
  inCockpit = false;
  /** The logarithm of the distance, in chase distances. */
  private wantedZoom = 0;
  private zoom = 0;
  private chaseMetres = 1;
  private readonly trailing = new Quaternion();

  /** A positive step is outward. Steps grow with the distance, since there are twelve powers of ten to cross. */
  zoomBy(steps: number): void {
    if (this.inCockpit && steps < 0) return;
    this.inCockpit = steps < 0 && this.wantedZoom === 0 && this.zoom < 0.02;
    const stride = 0.2 + 0.12 * Math.min(this.wantedZoom, 6);
    this.wantedZoom = clamp(this.wantedZoom + steps * stride, 0, Math.log(farthest / this.chaseMetres));
  }

  /** From afar to the chase view, and from there to the cockpit and back. */
  switchView(): void {
    this.inCockpit = !this.inCockpit && this.wantedZoom === 0;
    this.wantedZoom = 0;
  }

  /** With `outside`, there is no cockpit to sit in. */
  follow(camera: SpaceCamera, facing: Quaternion, radius: number, seconds: number, outside = false): void {
    const eased = (rate: number) => 1 - Math.exp(-rate * seconds);
    this.trailing.slerp(facing, eased(turnsPerSecond));
    this.zoom += (this.wantedZoom - this.zoom) * eased(zoomsPerSecond);
    this.chaseMetres *= ((chaseRadii * radius) / this.chaseMetres) ** eased(zoomsPerSecond);
    if (this.inCockpit && !outside) {
      camera.facing.copy(facing);
      camera.position.set(0, 0, 0);
      return;
    }
    const metres = this.chaseMetres * Math.exp(this.zoom);
    const aloft = MathUtils.smoothstep(Math.log(metres), Math.log(lastChase), Math.log(firstOverhead));
    camera.facing.slerpQuaternions(this.trailing, overhead, aloft);
    camera.position.copy(new Vector3(-metres, 0, metres * chaseRise * (1 - aloft)).applyQuaternion(camera.facing));
  }
}
