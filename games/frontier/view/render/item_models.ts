// The shapes of caves and of items that lie on the ground. Each is drawn for a plot of the width beside it.
import { ball, block, lathe, limb, type Model, paint, rod } from "@myriad/web/draw";

const { stone, darkStone, gloom, steel, iron, gold, leather, plank, wood, straw, flame } = paint;

const torch = (x: number, z: number): Model => [
  [rod([x, -0.3, z], [x, 0.85, z], 0.05), wood],
  [lathe([x, 0.85, z], 5, [0.13, 0], [0, 0.38]), flame],
];

export const finds: Record<string, [width: number, model: Model]> = {
  cave: [
    2,
    [
      [lathe([0, -0.3, -0.45], 7, [1.45, 1.15, 0.6, 0], [0, 1, 1.7, 1.85]), darkStone],
      [block([0, -0.1, 0.55], 1.1, 1.05, 0.75, [0.6, 0.9]), gloom],
      [rod([-0.75, -0.3, 0.8], [-0.42, 1.05, 0.72], 0.3, 0.22, 5), stone],
      [rod([0.75, -0.3, 0.8], [0.42, 1.05, 0.72], 0.3, 0.22, 5), stone],
      [rod([-0.65, 1.08, 0.62], [0.65, 1.14, 0.62], 0.26, 0.26, 5), stone],
      ...torch(1.15, 1.05),
    ],
  ],
  // Steps up, between two torches.
  cave_exit: [
    2,
    [
      ...[0, 1, 2, 3].flatMap(
        (step): Model => [
          [block([0, -0.3, 0.6 - step * 0.4], 1.3, 0.5 + step * 0.25, 0.4), step % 2 ? stone : paint.marble],
        ],
      ),
      ...torch(-0.9, 0.6),
      ...torch(0.9, 0.6),
    ],
  ],
  sword: [
    0.5,
    [
      [block([0, 0.42, 0], 0.15, 0.72, 0.05, [0.25, 1]), steel, limb.floating],
      [block([0, 0.35, 0], 0.42, 0.08, 0.09), gold, limb.floating],
      [rod([0, 0.14, 0], [0, 0.35, 0], 0.045), leather, limb.floating],
    ],
  ],
  mail: [
    0.5,
    [
      [block([0, 0.15, 0], 0.44, 0.55, 0.24), steel, limb.floating],
      [block([0, 0.52, 0], 0.76, 0.2, 0.26, [0.7, 0.8]), iron, limb.floating],
      [block([0, 0.28, 0], 0.46, 0.07, 0.26), gold, limb.floating],
    ],
  ],
  gem: [0.5, [[lathe([0, 0.15, 0], 6, [0, 0.3, 0.17, 0], [0, 0.36, 0.52, 0.52]), paint.fruit, limb.floating]]],
  pouch: [
    0.5,
    [
      [ball([0, 0.34, 0], 0.26, 7), straw, limb.floating],
      [lathe([0, 0.55, 0], 6, [0.06, 0.16, 0], [0, 0.17, 0.17]), wood, limb.floating],
    ],
  ],
  satchel: [
    0.5,
    [
      [block([0, 0.12, 0], 0.64, 0.46, 0.3), plank, limb.floating],
      [block([0, 0.38, 0], 0.67, 0.24, 0.34, [0.9, 0.7]), wood, limb.floating],
      [block([0, 0.3, 0], 0.12, 0.16, 0.38), gold, limb.floating],
    ],
  ],
};
