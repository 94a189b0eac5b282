// Randomness that is the same at every visit, for what is modelled in code.
import type { Vector3 } from "three";

/** From 0 to 1. */
export function chance(...seeds: number[]): number {
  let mixed = 0x9e3779b9;
  for (const seed of seeds) {
    mixed = Math.imul(mixed ^ seed, 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
    mixed ^= mixed >>> 13;
  }
  return (mixed >>> 0) / 2 ** 32;
}

function lumps(x: number, y: number, z: number, seed: number): number {
  const [left, front, low] = [Math.floor(x), Math.floor(y), Math.floor(z)];
  const weight = (share: number, isFar: number) => {
    const eased = share * share * (3 - 2 * share);
    return isFar ? eased : 1 - eased;
  };
  let sum = 0;
  for (let corner = 0; corner < 8; ++corner) {
    const [i, j, k] = [corner & 1, (corner >> 1) & 1, corner >> 2];
    sum += weight(x - left, i) * weight(y - front, j) * weight(z - low, k) * chance(left + i, front + j, low + k, seed);
  }
  return sum;
}

/** From 0 to 1, and smooth, with features of about 1 / `frequency` and smaller. */
export function clouds({ x, y, z }: Vector3, frequency: number, seed: number): number {
  const octave = (times: number) => lumps(x * frequency * times, y * frequency * times, z * frequency * times, seed);
  return (4 * octave(1) + 2 * octave(2.1) + octave(4.3)) / 7;
}

/** Turns it to one of all directions alike. */
export function scatter(vector: Vector3, ...seeds: number[]): Vector3 {
  return vector.setFromSphericalCoords(1, Math.acos(2 * chance(...seeds, 1) - 1), 2 * Math.PI * chance(...seeds, 2));
}
