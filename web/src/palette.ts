// Team colours from the Okabe-Ito and Tol sets, which stay apart under the common kinds of colour blindness.
// The viewer is always blue and no stranger is, so friend and foe can be told apart however many players there are.

/** Red, green and blue, each from 0 to 1. */
export type Colour = readonly [number, number, number];

export const rgb = (hex: number): Colour => [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255];
export const css = (colour: Colour) => `rgb(${colour.map((part) => Math.round(part * 255)).join(",")})`;
export const scaled = ([red, green, blue]: Colour, by: number): Colour => [red * by, green * by, blue * by];

const own = rgb(0x2590f5);
const strangers = [
  0xd55e00, 0xf0e442, 0xcc79a7, 0xf4f4f4, 0x882255, 0xe69f00, 0x303038, 0xcc3311, 0x009e73, 0xffaabb,
].map(rgb);

export function teamColour(owner: number, viewer: number): Colour {
  return owner === viewer ? own : strangers[owner % strangers.length];
}
