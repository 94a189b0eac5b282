// The units' shapes. Each faces east, stands about a tile tall, and is posed by its shader.
import { ball, block, doubleSided, lathe, limb, type Model, moved, type Part, paint, rod } from "@myriad/web/draw";
import type { Resource, Role } from "../state/catalogue";

const { skin, steel, iron, wood, plank, leather, straw, gold, marble } = paint;

const round = (sides: number, radii: number[], heights: number[]) =>
  lathe([0, 0, 0], sides, radii, heights, Math.PI / sides);

const legs: Part[] = [
  [rod([0, 0, -0.09], [0, 0.36, -0.08], 0.06, 0.08, 3), leather, limb.leftLeg],
  [rod([0, 0, 0.09], [0, 0.36, 0.08], 0.06, 0.08, 3), leather, limb.rightLeg],
];
const head: Part = [round(5, [0.08, 0.125, 0], [0.72, 0.83, 0.97]), skin];

const horseLeg = (x: number, z: number, moves: number): Part => [
  rod([x, 0, z], [x, 0.4, z], 0.04, 0.065, 3),
  leather,
  moves,
];
const wheel = (x: number, z: number): Part => [rod([x, 0.17, z - 0.04], [x, 0.17, z + 0.04], 0.18, 0.18, 7), leather];
const rider = ([triangles, colour, moves]: Part): Part => [
  moved(triangles, ([x, y, z]) => [x * 0.85 - 0.04, y * 0.8 + 0.42, z * 0.85]),
  colour,
  moves,
];

export const figures: Record<string, Model> = {
  // A wide hat and a pick.
  worker: [
    ...legs,
    [round(6, [0.22, 0.23, 0], [0.26, 0.62, 0.78]), "team"],
    head,
    [round(7, [0.25, 0], [0.88, 1.02]), straw],
    [round(5, [0.11, 0], [0.95, 1.07]), "team"],
    [rod([0.08, 0.45, 0.24], [0.36, 0.95, 0.26], 0.03), wood, limb.swung],
    [rod([0.2, 1.02, 0.26], [0.56, 0.82, 0.26], 0.05, 0.01), steel, limb.swung],
  ],
  // Broad shoulders, a crested helmet, a round shield and a sword.
  soldier: [
    ...legs,
    [round(6, [0.21, 0.19, 0.29, 0], [0.28, 0.42, 0.68, 0.79]), "team"],
    head,
    [round(6, [0.15, 0.12, 0], [0.85, 0.98, 1.03]), steel],
    [rod([-0.2, 0.98, 0], [0.12, 1.07, 0], 0.04, 0.06), "team"],
    [rod([0.17, 0.5, -0.22], [0.21, 0.52, -0.26], 0.27, 0.27, 7), steel],
    [rod([0.21, 0.52, -0.26], [0.25, 0.54, -0.3], 0.22, 0.08, 7), "team"],
    [rod([0.14, 0.5, 0.3], [0.5, 1.12, 0.32], 0.055, 0.015), steel, limb.swung],
  ],
  // A pointed hood, a long cloak and a tall bow.
  archer: [
    ...legs,
    [round(5, [0.24, 0.14, 0], [0.18, 0.7, 0.78]), "team"],
    head,
    [rod([-0.02, 0.84, 0], [-0.13, 1.28, 0], 0.16, 0, 5), "team"],
    [rod([-0.2, 0.42, -0.08], [-0.22, 0.9, 0.14], 0.06), leather],
    [rod([0.2, 0.15, -0.26], [0.4, 0.42, -0.14], 0.02, 0.035, 3), straw, limb.thrust],
    [rod([0.4, 0.42, -0.14], [0.4, 0.8, 0.04], 0.035, 0.035, 3), wood, limb.thrust],
    [rod([0.4, 0.8, 0.04], [0.2, 1.1, 0.2], 0.035, 0.02, 3), straw, limb.thrust],
  ],
  // A pointed helmet, a tall shield and a very long spear.
  spearman: [
    ...legs,
    [round(6, [0.2, 0.17, 0.21, 0], [0.28, 0.45, 0.68, 0.78]), "team"],
    head,
    [round(6, [0.19, 0.11, 0], [0.87, 0.95, 1.16]), iron],
    [block([0.2, 0.16, -0.17], 0.05, 0.58, 0.3), plank],
    [block([0.215, 0.16, -0.17], 0.05, 0.59, 0.11), "team"],
    [rod([-0.1, 0.1, 0.25], [0.52, 1.45, 0.25], 0.028), plank, limb.thrust],
    [rod([0.51, 1.43, 0.25], [0.66, 1.76, 0.25], 0.07, 0), steel, limb.thrust],
  ],
  // On a draped horse, with a lance.
  knight: [
    horseLeg(0.3, 0.1, limb.leftLeg),
    horseLeg(0.3, -0.1, limb.rightLeg),
    horseLeg(-0.34, 0.1, limb.rightLeg),
    horseLeg(-0.34, -0.1, limb.leftLeg),
    [rod([-0.44, 0.52, 0], [0.38, 0.54, 0], 0.17, 0.19, 6), wood],
    [block([-0.06, 0.3, 0], 0.62, 0.42, 0.46, [0.9, 0.55]), "team"],
    [rod([0.3, 0.56, 0], [0.52, 0.92, 0], 0.14, 0.09, 5), wood],
    [rod([0.46, 0.94, 0], [0.75, 0.78, 0], 0.1, 0.06, 5), steel],
    [rod([-0.44, 0.6, 0], [-0.62, 0.26, 0], 0.06, 0.02, 3), leather],
    rider([round(6, [0.2, 0.18, 0.25, 0], [0.3, 0.45, 0.68, 0.78]), steel]),
    rider([round(6, [0.13, 0.14, 0], [0.74, 0.96, 1.02]), steel]),
    rider([rod([0, 1, 0], [-0.26, 1.2, 0], 0.04, 0.09), "team"]),
    [rod([-0.3, 0.74, 0.24], [0.95, 1.14, 0.18], 0.04, 0.015), marble, limb.thrust],
    [doubleSided([0.88, 1.12, 0.18], [0.6, 1.03, 0.2], [0.55, 1.22, 0.2]), "team", limb.thrust],
  ],
  // Four wheels and a throwing arm.
  catapult: [
    ...[0.33, -0.33].flatMap((x) => [wheel(x, 0.33), wheel(x, -0.33)]),
    [block([0, 0.14, 0], 1, 0.12, 0.52), plank],
    [block([0.2, 0.26, 0.22], 0.42, 0.46, 0.08, [0.25, 1]), wood],
    [block([0.2, 0.26, -0.22], 0.42, 0.46, 0.08, [0.25, 1]), wood],
    [rod([0.2, 0.7, -0.3], [0.2, 0.7, 0.3], 0.08, 0.08, 5), "team"],
    [block([0.47, 0.2, 0], 0.06, 0.3, 0.56), "team"],
    [rod([0.04, 0.24, 0], [-0.58, 0.68, 0], 0.05), plank, limb.hurled],
    [lathe([-0.62, 0.62, 0], 6, [0.07, 0.17, 0], [0, 0.14, 0.1]), "team", limb.hurled],
    [ball([-0.62, 0.8, 0], 0.11), paint.stone, limb.hurled],
  ],
  // A giant with a cape, golden horns and a hammer.
  warden: [
    ...legs,
    [round(6, [0.24, 0.21, 0.31, 0], [0.28, 0.45, 0.74, 0.86]), steel],
    [block([-0.25, 0.1, 0], 0.2, 0.72, 0.72, [0.5, 0.6]), "team"],
    [block([0.2, 0.24, 0], 0.08, 0.48, 0.2), "team"],
    ...[0.32, -0.32].flatMap((z): Part[] => [
      [ball([0, 0.76, z], 0.15), "team"],
      [rod([0, 1.02, z * 0.3], [0.04, 1.3, z * 0.8], 0.055, 0), gold],
    ]),
    [round(6, [0.13, 0.15, 0], [0.82, 1.02, 1.12]), gold],
    [rod([0.12, 0.42, 0.38], [0.42, 1.18, 0.4], 0.035), wood, limb.swung],
    [rod([0.24, 1.25, 0.4], [0.6, 1.1, 0.4], 0.14, 0.14, 4), iron, limb.swung],
  ],
  // A white robe, a tall hat and a shining staff.
  seer: [
    [round(7, [0.31, 0.17, 0.19, 0], [0.02, 0.5, 0.72, 0.82]), marble],
    [round(7, [0.27, 0.2, 0], [0.46, 0.74, 0.84]), "team"],
    [round(5, [0.08, 0.125, 0], [0.78, 0.89, 1.03]), skin],
    [rod([0.09, 0.86, 0], [0.22, 0.56, 0], 0.08, 0), marble],
    [round(7, [0.29, 0.13, 0], [0.95, 1.02, 1.52]), "team"],
    [rod([0.24, 0.05, 0.28], [0.28, 1.3, 0.28], 0.028), gold, limb.thrust],
    [ball([0.28, 1.4, 0.28], 0.13), paint.magic, limb.thrust],
  ],
};

/** For kinds that a balance file has added. */
export const figureForRole: Partial<Record<Role, string>> = {
  worker: "worker",
  infantry: "soldier",
  ranged: "archer",
  cavalry: "knight",
  siege: "catapult",
  hero: "warden",
};

/** On a worker's back. */
export const loads: Record<Resource, Model> = {
  food: [
    [lathe([-0.3, 0.42, 0], 6, [0.12, 0.2, 0], [0, 0.28, 0.28]), plank],
    [ball([-0.3, 0.74, 0], 0.16), paint.fruit],
  ],
  wood: [0.56, 0.74].map((y) => [rod([-0.28, y, -0.4], [-0.28, y, 0.4], 0.1, 0.1, 5), plank]),
  gold: [[ball([-0.3, 0.66, 0], 0.21, 5), gold]],
};

export const arrow: Model = [
  [rod([0, -0.35, 0], [0, 0.35, 0], 0.025, 0.025, 3), straw],
  [rod([0, -0.4, 0], [0, -0.15, 0], 0.07, 0, 3), "team"],
];

export const boulder: Model = [[ball([0, 0, 0], 0.26, 5), paint.darkStone]];

/** The radius, in tiles, of a unit that is drawn at the size given here. */
export const figureRadius = 0.29;
