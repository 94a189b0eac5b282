// Flames, smoke and motes. Each is worked out from the time alone, so nothing is kept between frames.
import { type Colour, rgb } from "@myriad/web/draw";
import { noiseAt, type Spot } from "@myriad/web/map";
import type { Batches } from "./batches";

interface Plume {
  /** At birth, and at the end. */
  colours: [Colour, Colour];
  sizes: [number, number];
  heights: [number, number];
  lifeMs: number;
  alpha: number;
  softness?: number;
  pointed?: number;
}

const plume = (from: number, to: number, rest: Omit<Plume, "colours">): Plume => ({
  colours: [rgb(from), rgb(to)],
  ...rest,
});

export const plumes = {
  flame: plume(0xffe066, 0xe83a10, { sizes: [0.75, 0.25], heights: [0.5, 1.5], lifeMs: 700, alpha: 1, pointed: 1 }),
  smoke: plume(0x3a3532, 0x77736f, { sizes: [0.35, 1.1], heights: [1, 4], lifeMs: 2400, alpha: 0.5, softness: 1 }),
  mist: plume(0xf0f4f8, 0xd5dde6, { sizes: [1.7, 2.6], heights: [0.5, 1.1], lifeMs: 6000, alpha: 0.55, softness: 1 }),
  cloud: plume(0x2c3242, 0x4a5266, { sizes: [1.3, 1.9], heights: [6.5, 7], lifeMs: 2500, alpha: 0.85, softness: 1 }),
  snow: plume(0xffffff, 0xcfefff, { sizes: [0.09, 0.09], heights: [4, 0], lifeMs: 2600, alpha: 1 }),
  rain: plume(0xd5ecff, 0x8fc4f0, { sizes: [0.06, 0.08], heights: [4, 0], lifeMs: 600, alpha: 0.9 }),
  blessing: plume(0xf4ffd0, 0x6fe89a, { sizes: [0.15, 0.06], heights: [0.1, 2], lifeMs: 1100, alpha: 1 }),
  holiness: plume(0xffffff, 0x8fe6ff, { sizes: [0.1, 0.04], heights: [0.2, 3], lifeMs: 2600, alpha: 0.9 }),
};

const mix = (from: number, to: number, by: number) => from + (to - from) * by;

/** `count` particles at a time, over a circle. */
export function emit(
  batches: Batches,
  kind: Plume,
  centre: Spot,
  radius: number,
  count: number,
  now: number,
  lift = 0,
) {
  const seed = Math.floor(centre.x * 7 + centre.y * 131);
  for (let nth = 0; nth < count; ++nth) {
    const lives = now / kind.lifeMs + noiseAt(seed, nth, 0);
    const [life, age] = [Math.floor(lives), lives % 1];
    const [angle, out] = [noiseAt(seed + life, nth, 1) * 2 * Math.PI, Math.sqrt(noiseAt(seed + life, nth, 2)) * radius];
    const [x, y, z] = batches.footOf({ x: centre.x + out * Math.cos(angle), y: centre.y + out * Math.sin(angle) });
    const [from, to] = kind.colours;
    batches.sparks.add(
      x + age * 0.3,
      y + lift + mix(...kind.heights, age),
      z,
      mix(...kind.sizes, age),
      [mix(from[0], to[0], age), mix(from[1], to[1], age), mix(from[2], to[2], age)],
      kind.alpha * Math.sqrt(Math.sin(Math.PI * age)),
      kind.softness,
      kind.pointed,
    );
  }
}
