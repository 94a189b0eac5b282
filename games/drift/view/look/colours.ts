// Friend, foe and ore, in colours that stay apart under the common kinds of colour blindness.
import { type Colour, rgb } from "@myriad/palette";
import type { Body } from "@myriad/space/bodies";
import type { Situation, Sort } from "../situation";

export const sortColours: Record<Sort, Colour> = {
  own: rgb(0x3fa9ff),
  hostile: rgb(0xff6038),
  neutral: rgb(0xf0e6a0),
  station: rgb(0x6fe8c8),
  rock: rgb(0xa8a29a),
  crate: rgb(0xffc850),
  bolt: rgb(0xffffff),
};

const ores = [0xd08a55, 0xaee4ff, 0xffd04a, 0xc08cff, 0x70e0a0].map(rgb);

export function liveryOf(body: Body, situation: Situation): Colour {
  const sort = situation.sortOf(body);
  if (sort === "rock") return ores[body.variant % ores.length];
  return sortColours[sort === "bolt" ? situation.sideOf(body.owner) : sort];
}
