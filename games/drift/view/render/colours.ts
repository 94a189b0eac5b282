// Friend, foe and ore, in colours that stay apart under the common kinds of colour blindness.
import { type Colour, rgb } from "@myriad/web/draw";
import type { Body } from "@myriad/web/space";
import type { ContactType, World } from "../state/world";

export const contactColours: Record<ContactType, Colour> = {
  own: rgb(0x3fa9ff),
  hostile: rgb(0xff6038),
  neutral: rgb(0xf0e6a0),
  station: rgb(0x6fe8c8),
  rock: rgb(0xa8a29a),
  crate: rgb(0xffc850),
  bolt: rgb(0xffffff),
};

const ores = [0xd08a55, 0xaee4ff, 0xffd04a, 0xc08cff, 0x70e0a0].map(rgb);

export function liveryOf(body: Body, world: World): Colour {
  const type = world.typeOf(body);
  if (type === "rock") return ores[body.variant % ores.length];
  return contactColours[type === "bolt" ? world.sideOf(body.owner) : type];
}
