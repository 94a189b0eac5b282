// What everything that stands on the land is made of: painted triangles, of which some move.
import { BufferGeometry, Float32BufferAttribute } from "three";
import { type Colour, rgb } from "./colours";
import { normalOf, type Triangle } from "./primitives";

export const paint = {
  skin: rgb(0xe3b48c),
  steel: rgb(0xc6cfd8),
  iron: rgb(0x59616b),
  wood: rgb(0x8a5a2f),
  plank: rgb(0xb5854d),
  leather: rgb(0x4a3829),
  straw: rgb(0xe6c878),
  gold: rgb(0xffc933),
  stone: rgb(0xa9a69c),
  darkStone: rgb(0x77756f),
  plaster: rgb(0xefe3c6),
  marble: rgb(0xf2efe8),
  gloom: rgb(0x241c17),
  leaf: rgb(0x69ad45),
  needle: rgb(0x2f7546),
  fruit: rgb(0xe8452f),
  flame: rgb(0xffa62b),
  magic: rgb(0xa8f2ff),
};

/** How a part moves. The shader knows these numbers. */
export const limb = { body: 0, leftLeg: 1, rightLeg: -1, swung: 2, thrust: 3, hurled: 4, waving: 5, floating: 6 };

export type Part = [triangles: Triangle[], paint: Colour | "team", limb?: number];
export type Model = Part[];

const glowing = [paint.flame, paint.magic];

export function geometryOf(model: Model): BufferGeometry {
  const lists = { position: [] as number[], normal: [] as number[], paint: [] as number[], part: [] as number[] };
  for (const [triangles, colour, moves = limb.body] of model) {
    for (const triangle of triangles) {
      for (const corner of triangle) {
        lists.position.push(...corner);
        lists.normal.push(...normalOf(...triangle));
        lists.paint.push(...(colour === "team" ? rgb(0) : colour));
        lists.part.push(Number(colour === "team"), moves, Number(colour !== "team" && glowing.includes(colour)));
      }
    }
  }
  const shape = new BufferGeometry();
  for (const [name, list] of Object.entries(lists)) shape.setAttribute(name, new Float32BufferAttribute(list, 3));
  return shape;
}

export const heightOf = (model: Model) =>
  Math.max(...model.flatMap(([triangles]) => triangles.flat().map(([, y]) => y)));
