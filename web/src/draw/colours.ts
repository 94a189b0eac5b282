/** Red, green and blue, each from 0 to 1. */
export type Colour = readonly [number, number, number];

export const rgb = (hex: number): Colour => [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255];
export const css = (colour: Colour) => `rgb(${colour.map((part) => Math.round(part * 255)).join(",")})`;
export const scaled = ([red, green, blue]: Colour, by: number): Colour => [red * by, green * by, blue * by];
