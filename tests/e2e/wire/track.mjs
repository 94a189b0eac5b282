// Dead reckoning. A position is in steps, 256 to a tile, and a velocity in 16ths of a step a tick.
import { level } from "./contexts.mjs";

export const [nudge, stop, steer] = [1, 2, 3];
const fastest = 4096;
const unitVectors = [
  [64, 0],
  [32, 55],
  [-32, 55],
  [-64, 0],
  [-32, -55],
  [32, -55],
];

export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
export const scaled = (point, times, over = 1) => point.map((part) => ((part * times) / over) | 0);
export const distanceSquared = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
const clamped = (point, most) => point.map((part) => Math.min(Math.max(part, -most), most));

export const grainOf = (precision) => (precision === 0 ? 8 : 32);

export function jumpToward(direction, quarters, precision) {
  const above = Math.max(precision - 1, 0);
  const tolerance = (above % 2 ? 89 : 64) << (above >> 1);
  return scaled(unitVectors[direction], (tolerance * quarters) >> 2, 64);
}

export class Track {
  velocity = [0, 0];
  fraction = [0, 0];
  step = [0, 0];
  stopped = true;
  direction = 0;
  age = 255;
  jitter = 0;

  constructor(at) {
    this.at = at;
  }

  get speed() {
    return level(distanceSquared(this.velocity, [0, 0]), 1, 240 ** 2, 480 ** 2, 800 ** 2);
  }

  /** The direction that a keyframe's is counted from. */
  get ahead() {
    if (this.speed < 2) return this.direction;
    const [x, y] = this.velocity;
    if (55 * Math.abs(y) < 32 * Math.abs(x)) return x >= 0 ? 0 : 3;
    return x >= 0 ? (y >= 0 ? 1 : 5) : y >= 0 ? 2 : 4;
  }

  advance() {
    const sum = plus(this.fraction, this.velocity);
    this.step = sum.map((part) => part >> 4);
    this.fraction = sum.map((part) => part & 15);
    this.at = plus(this.at, this.step);
    this.age = Math.min(this.age + 1, 255);
    this.jitter = (3 * this.jitter) >> 2;
  }

  halt() {
    this.at = plus(this.at, scaled(this.step, -1));
    Object.assign(this, { step: [0, 0], velocity: [0, 0], fraction: [0, 0], stopped: true });
  }

  /** `change` is a steer's, in steps a tick. */
  apply(type, jump, change) {
    this.at = plus(this.at, jump);
    if (type === nudge) {
      const error = clamped(jump, fastest);
      const turn = this.stopped ? scaled(error, 8) : scaled(error, 16, Math.max(this.age, 4));
      this.velocity = clamped(plus(this.velocity, turn), 16 * fastest);
    } else {
      this.velocity =
        type === steer ? scaled(clamped(plus(scaled(this.velocity, 1, 16), change), fastest), 16) : [0, 0];
      this.fraction = [0, 0];
    }
    Object.assign(this, { stopped: type === stop, age: 0, jitter: Math.min(this.jitter + 63, 255) });
  }
}
