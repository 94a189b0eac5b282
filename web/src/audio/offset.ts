// Where something is from the listener, in numbers and in words. Lengths are in whatever unit the game likes.
import { clamp } from "../util/math";

export interface Offset {
  right: number;
  up: number;
  forward: number;
}

/** Distances up to `near` sound alike. `far` is the limit of hearing and of the radar. */
export interface Scale {
  near: number;
  far: number;
}

const degreesPerRadian = 180 / Math.PI;
const compassPoints = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

export const rangeOf = ({ right, up, forward }: Offset) => Math.hypot(right, up, forward);

/** In degrees: 0 ahead, 90 to the right, -90 to the left. */
export const bearingOf = ({ right, forward }: Offset) => Math.atan2(right, forward || 0) * degreesPerRadian;

/** In degrees: 90 straight above. */
export const elevationOf = ({ right, up, forward }: Offset) =>
  Math.atan2(up, Math.hypot(right, forward)) * degreesPerRadian;

/** Which of `count` equal sectors it is in, clockwise from the one that is centred ahead. */
export const sectorOf = (offset: Offset, count: number) =>
  (Math.round((bearingOf(offset) / 360) * count) + count) % count;

/** From 0 at `near` to 1 at `far`. Each doubling of the distance adds the same. */
export const remotenessOf = (offset: Offset, { near, far }: Scale) =>
  clamp(Math.log(rangeOf(offset) / near) / Math.log(far / near), 0, 1);

/** For a listener who always faces north. */
export const compassWords = (offset: Offset) => compassPoints[sectorOf(offset, compassPoints.length)];

/** For a listener who turns: "30 left, 5 up", in degrees, or "dead ahead". */
export function steeringWords(offset: Offset): string {
  const [bearing, elevation] = [Math.round(bearingOf(offset)), Math.round(elevationOf(offset))];
  const turns = [
    bearing !== 0 && `${Math.abs(bearing)} ${bearing < 0 ? "left" : "right"}`,
    elevation !== 0 && `${Math.abs(elevation)} ${elevation < 0 ? "down" : "up"}`,
  ];
  return turns.filter(Boolean).join(", ") || "dead ahead";
}
