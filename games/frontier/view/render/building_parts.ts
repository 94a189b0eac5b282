// The pieces that buildings are put together from. A building is centred on its plot, and its front faces south.
import {
  block,
  type Colour,
  doubleSided,
  lathe,
  limb,
  type Model,
  type Part,
  paint,
  rod,
  type Vertex,
} from "@myriad/web/draw";

/** It reaches below the ground, for a plot that slopes. */
export const plinth = (width: number, colour = paint.darkStone): Part => [
  block([0, -0.7, 0], width, 0.82, width, [0.95, 0.95]),
  colour,
];

export const door = ([x, y, z]: Vertex, width: number, height: number): Model => [
  [block([x, y, z], width + 0.14, height + 0.08, 0.06), paint.wood],
  [block([x, y, z], width, height, 0.1), paint.gloom],
];

export const pane = (foot: Vertex): Part => [block(foot, 0.2, 0.26, 0.06), paint.flame];

export const flag = ([x, y, z]: Vertex, height: number): Model => [
  [rod([x, y, z], [x, y + height, z], 0.03), paint.plaster],
  [doubleSided([x, y + height, z], [x, y + height - 0.42, z], [x + 0.72, y + height - 0.21, z]), "team", limb.waving],
];

/** A room with timbered corners, under a roof whose gable faces south, or else whose ridge runs east and west. */
export function lodge(
  [x, y, z]: Vertex,
  [width, height, depth]: Vertex,
  gable: boolean,
  walls: Colour,
  roof: Colour | "team",
): Model {
  const rise = (gable ? width : depth) * 0.48;
  const eaves = y + height;
  const corners = [-1, 1].map((side): Part => {
    return [block([x + (side * width) / 2, y, z + depth / 2], 0.11, height, 0.11), paint.wood];
  });
  const ridge: Part = gable
    ? [rod([x, eaves + rise, z - depth / 2 - 0.14], [x, eaves + rise, z + depth / 2 + 0.14], 0.06), paint.wood]
    : [rod([x - width * 0.36, eaves + rise, z], [x + width * 0.36, eaves + rise, z], 0.06), paint.wood];
  return [
    [block([x, y, z], width, height, depth), walls],
    ...corners,
    [block([x, eaves - 0.08, z], width + 0.06, 0.09, depth + 0.06), paint.wood],
    [block([x, eaves, z], width + 0.3, rise, depth + 0.2, gable ? [0, 1] : [0.62, 0]), roof],
    [block([x, eaves, z + depth / 2 + 0.08], gable ? width * 0.9 : 0, rise * 0.76, 0.08, [0, 1]), walls],
    ridge,
  ];
}

export function turret(foot: Vertex, radius: number, height: number): Model {
  const [x, y, z] = foot;
  return [
    [lathe(foot, 8, [radius * 1.1, radius, radius * 1.16], [0, height - 0.2, height]), paint.stone],
    [lathe([x, y + height, z], 8, [radius * 1.35, 0], [0, radius * 2.2]), "team"],
    [block([x, y + height * 0.55, z + radius * 0.96], 0.1, 0.3, 0.1), paint.gloom],
  ];
}

/** Round the top of a square. */
export function battlements([x, y, z]: Vertex, width: number, each: number): Model {
  const size = width / (2 * each - 1);
  const places = Array.from({ length: each }, (_, nth) => (2 * nth + 0.5) * size - width / 2);
  const onRim = (nth: number) => nth === 0 || nth === each - 1;
  return places.flatMap((east, column) =>
    places.flatMap((south, row): Model => {
      return onRim(column) || onRim(row) ? [[block([x + east, y, z + south], size, 0.22, size), paint.stone]] : [];
    }),
  );
}

export const barrel = (foot: Vertex): Part => [lathe(foot, 6, [0.15, 0.19, 0.15, 0], [0, 0.2, 0.4, 0.4]), paint.wood];

export const logs = ([x, y, z]: Vertex, length: number): Model =>
  [
    [-0.13, 0.12],
    [0.13, 0.12],
    [0, 0.33],
  ].map(([south, up]) => [
    rod([x - length / 2, y + up, z + south], [x + length / 2, y + up, z + south], 0.13, 0.13, 6),
    paint.plank,
  ]);

export const ring = <T>(count: number, radius: number, each: (x: number, z: number, nth: number) => T[]): T[] =>
  Array.from({ length: count }, (_, nth) => {
    const angle = (2 * Math.PI * (nth + 0.5)) / count;
    return each(radius * Math.sin(angle), radius * Math.cos(angle), nth);
  }).flat();
