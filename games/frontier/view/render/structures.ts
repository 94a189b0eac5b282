// The shapes of buildings, deposits and holy sites, in tiles. Each is drawn for a plot of the width beside it.
import { ball, block, lathe, limb, type Model, type Part, paint, rod, type Vertex } from "@myriad/web/draw";
import { barrel, battlements, door, flag, lodge, logs, pane, plinth, ring, turret } from "./building_parts";
import { finds } from "./item_models";

const { stone, darkStone, plaster, marble, wood, plank, straw, gold, steel, iron, leather } = paint;
const floor = 0.1;

const post = (x: number, z: number, height: number): Part => [rod([x, -0.3, z], [x, height, z], 0.055), wood];
const shield = (x: number, y: number, z: number): Part => [rod([x, y, z], [x, y, z + 0.08], 0.2, 0.12, 7), "team"];
const tent = ([x, y, z]: Vertex, radius: number, colour: Part[1]): Model => [
  [lathe([x, y, z], 7, [radius, radius * 0.8, 0], [-0.3, 0.45, radius * 1.7]), colour],
  [block([x, y, z + radius * 0.74], radius * 0.6, 0.6, 0.3, [0.2, 0.4]), paint.gloom],
];
const fruitTree = (x: number, z: number): Model => [
  [rod([x, -0.3, z], [x, 0.6, z], 0.08), wood],
  [ball([x, 0.88, z], 0.48, 7), paint.leaf],
  ...ring(
    6,
    0.4,
    (east, south, nth): Model => [[ball([x + east, 0.86 + (nth % 2) * 0.27, z + south], 0.1, 4), paint.fruit]],
  ),
];
const fir = (x: number, z: number, size: number): Model => [
  [rod([x, -0.3, z], [x, size, z], 0.11), wood],
  ...[0, 1, 2].map((tier): Part => {
    return [
      lathe([x, size * (0.5 + tier * 0.45), z], 7, [size * (0.58 - tier * 0.13), 0], [0, size * 0.85]),
      paint.needle,
    ];
  }),
];

export const structures: Record<string, [width: number, model: Model]> = {
  // A keep between two turrets.
  hall: [
    4,
    [
      plinth(3.9),
      [block([0, floor, -0.75], 1.7, 2.3, 1.7), stone],
      [block([0, 2.4, -0.75], 1.9, 0.12, 1.9), darkStone],
      ...battlements([0, 2.52, -0.75], 1.9, 4),
      [block([0, 2.5, -0.75], 1.25, 0.95, 1.25, [0, 0]), "team"],
      ...flag([0, 3.3, -0.75], 0.85),
      ...lodge([0, floor, -0.3], [3.2, 0.95, 1.7], false, plaster, "team"),
      ...lodge([0, floor, 0.9], [1.5, 1.1, 1.3], true, plaster, "team"),
      ...door([0, floor, 1.56], 0.6, 0.78),
      pane([0, 1.32, 1.68]),
      pane([-0.55, 1.9, 0.1]),
      pane([0.55, 1.9, 0.1]),
      ...turret([-1.35, floor, 1.25], 0.42, 1.4),
      ...turret([1.35, floor, 1.25], 0.42, 1.4),
    ],
  ],
  house: [
    2,
    [
      plinth(1.7),
      ...lodge([0, floor, 0], [1.3, 0.8, 1.3], true, plaster, "team"),
      ...door([-0.22, floor, 0.66], 0.3, 0.54),
      pane([0.32, 0.42, 0.66]),
      [block([0.42, 0.9, -0.25], 0.26, 0.8, 0.26), stone],
    ],
  ],
  // A low thatched shed, with stores before it.
  storehouse: [
    2,
    [
      plinth(1.9, plank),
      ...lodge([0, floor, -0.35], [1.55, 0.7, 0.95], false, wood, straw),
      [block([0, 0.62, 0.3], 1.2, 0.18, 0.55, [1, 0.3]), "team"],
      ...door([0, floor, 0.14], 0.6, 0.5),
      barrel([-0.65, floor, 0.62]),
      barrel([-0.28, floor, 0.72]),
      [block([0.58, floor, 0.62], 0.42, 0.36, 0.42), straw],
    ],
  ],
  // A walled fort hung with shields.
  barracks: [
    3,
    [
      plinth(2.9),
      ...lodge([0, floor, -0.65], [2.4, 1.15, 1.2], false, stone, "team"),
      [block([0, floor, 0.55], 2.3, 0.75, 1.2), darkStone],
      ...[-0.92, 0.92].flatMap((x): Model => {
        return [
          [block([x, floor, 0.9], 0.8, 1.25, 0.8), stone],
          ...battlements([x, 1.35, 0.9], 0.86, 2),
          shield(x, 0.8, 1.3),
        ];
      }),
      ...door([0, floor, 1.16], 0.56, 0.6),
      [rod([-0.35, 0.9, 0.9], [0.35, 1.7, 0.9], 0.06, 0.02), steel],
      [rod([0.35, 0.9, 0.94], [-0.35, 1.7, 0.94], 0.06, 0.02), steel],
      ...flag([0.92, 1.3, 0.9], 1.1),
    ],
  ],
  // A barn and a paddock with a horse in it.
  stable: [
    3,
    [
      plinth(2.9, plank),
      ...lodge([-0.65, floor, -0.1], [1.25, 0.95, 2.2], true, wood, "team"),
      ...door([-0.65, floor, 1.02], 0.66, 0.72),
      ...lodge([0.65, floor, -0.85], [1.3, 0.6, 0.8], false, wood, straw),
      ...[0.15, 0.72, 1.3].map((x) => post(x, 1.3, 0.6)),
      post(1.3, 0.4, 0.6),
      [rod([0.1, 0.48, 1.3], [1.3, 0.48, 1.3], 0.045), plaster],
      [rod([1.3, 0.48, 1.3], [1.3, 0.48, -0.4], 0.045), plaster],
      [rod([0.3, 0.62, 0.5], [0.95, 0.62, 0.5], 0.17, 0.17, 6), marble],
      [rod([0.88, 0.64, 0.5], [1.05, 1.02, 0.5], 0.12, 0.08), marble],
      [rod([1, 1.02, 0.5], [1.27, 0.88, 0.5], 0.09, 0.06), marble],
      ...[0.36, 0.88].map((x): Part => [block([x, floor, 0.5], 0.09, 0.45, 0.24), marble]),
    ],
  ],
  // A forge's chimney and a crane.
  workshop: [
    3,
    [
      plinth(2.9),
      ...lodge([-0.2, floor, -0.5], [2, 1, 1.4], false, plank, "team"),
      [block([-0.85, floor, 0.45], 0.85, 2.3, 0.85, [0.5, 0.5]), darkStone],
      [block([-0.85, 0.2, 0.85], 0.42, 0.4, 0.1), paint.flame],
      [block([-0.85, 2.4, 0.45], 0.28, 0.03, 0.28), paint.flame],
      ...door([0.2, floor, 0.22], 0.7, 0.7),
      [rod([1.15, floor, 0.7], [1.15, 2.2, 0.7], 0.09), wood],
      [rod([1.35, 1.9, 0.6], [0.15, 2.35, 1.05], 0.07), plank],
      [rod([0.22, 2.3, 1.02], [0.22, 1.2, 1.02], 0.02), leather],
      [block([0.22, 0.9, 1.02], 0.36, 0.32, 0.36), stone],
      [rod([0.85, 0.48, 1.1], [0.85, 0.5, 1.22], 0.38, 0.38, 9), iron],
    ],
  ],
  // Columns under a dome.
  temple: [
    3,
    [
      plinth(2.9, stone),
      [lathe([0, floor, 0], 10, [1.38, 1.38, 0], [0, 0.18, 0.18]), marble],
      [lathe([0, floor, 0], 8, [0.6, 0.6], [0, 1.5]), darkStone],
      [block([0, 0.3, 0.58], 0.36, 0.7, 0.1), paint.magic],
      ...ring(8, 1.02, (x, z): Model => [[rod([x, 0.2, z], [x, 1.55, z], 0.13, 0.11, 6), marble]]),
      [lathe([0, 1.55, 0], 10, [1.18, 1.24, 0], [0, 0.2, 0.2]), marble],
      [lathe([0, 1.75, 0], 10, [1, 0.88, 0.52, 0], [0, 0.42, 0.78, 0.92]), "team"],
      [lathe([0, 2.62, 0], 5, [0.08, 0.18, 0], [0, 0.2, 0.7]), gold],
    ],
  ],
  tower: [
    2,
    [
      plinth(1.8),
      [block([0, floor, 0], 1.35, 2.2, 1.35, [0.75, 0.75]), stone],
      [block([0, 2.25, 0], 1.4, 0.3, 1.4), darkStone],
      ...battlements([0, 2.55, 0], 1.4, 3),
      [block([0, 2.55, 0], 0.6, 0.45, 0.6), paint.gloom],
      [block([0, 3, 0], 1.15, 0.8, 1.15, [0, 0]), "team"],
      [block([0, 1.25, 0.58], 0.42, 0.95, 0.08), "team"],
      ...door([0, floor, 0.66], 0.34, 0.55),
    ],
  ],
  wall: [
    1,
    [
      [block([0, -0.6, 0], 1, 1.45, 1), stone],
      [block([0, 0.58, 0], 1.02, 0.11, 1.02), "team"],
      [block([0, 0.85, 0], 0.9, 0.02, 0.9), darkStone],
      ...battlements([0, 0.85, 0], 0.84, 2),
    ],
  ],
  // Tents and a fire behind stakes.
  camp: [
    3,
    [
      ...tent([-0.35, 0, -0.45], 0.9, "team"),
      ...tent([0.8, 0, 0.1], 0.52, straw),
      ...ring(
        18,
        1.42,
        (x, z): Model => (z > 1.25 ? [] : [[rod([x, -0.3, z], [x * 1.08, 0.8, z * 1.08], 0.14, 0.03), wood]]),
      ),
      ...logs([-0.1, -0.15, 0.85], 0.5),
      [lathe([-0.1, 0.2, 0.85], 5, [0.22, 0], [0, 0.55]), paint.flame],
      ...flag([-0.35, 1.4, -0.45], 0.9),
    ],
  ],
  orchard: [
    2,
    [...fruitTree(-0.48, -0.42), ...fruitTree(0.52, -0.3), ...fruitTree(-0.1, 0.5), barrel([0.68, 0, 0.65])],
  ],
  grove: [2, [...fir(-0.5, -0.3, 1.05), ...fir(0.42, -0.45, 1.25), ...logs([0.1, 0, 0.6], 1.3)]],
  mine: [
    2,
    [
      [lathe([0, -0.3, -0.15], 7, [1.1, 0.85, 0.4, 0], [0, 0.9, 1.55, 1.7]), darkStone],
      [block([0, -0.1, 0.55], 0.86, 0.86, 0.6), plank],
      [block([0, -0.1, 0.6], 0.56, 0.7, 0.56), paint.gloom],
      ...ring(7, 0.66, (x, z, nth): Model => [[ball([x, 0.95 - (nth % 2) * 0.2, z - 0.2], 0.2, 4), gold]]),
      [ball([0.72, 0.12, 0.72], 0.24, 5), gold],
      [ball([-0.7, 0.1, 0.75], 0.18, 5), gold],
    ],
  ],
  // Standing stones round a floating crystal in its holder's colour.
  holy_site: [
    2,
    [
      [lathe([0, -0.5, 0], 12, [1.4, 1.3, 0], [0, 0.58, 0.58]), stone],
      [lathe([0, 0.08, 0], 12, [0.62, 0], [0.01, 0.02]), paint.magic],
      ...ring(
        6,
        1.08,
        (x, z): Model => [
          [block([x, 0, z], 0.36, 1.15, 0.32, [0.65, 0.7]), marble],
          [block([x, 1.15, z], 0.2, 0.16, 0.2, [0, 0]), paint.magic],
        ],
      ),
      [lathe([0, 0.75, 0], 5, [0, 0.38, 0], [0, 0.6, 1.6]), "team", limb.floating],
    ],
  ],
  ...finds,
  scaffold: [
    2,
    ring(
      4,
      1.3,
      (x, z): Model => [
        [rod([x, -0.4, z], [x, 1.25, z], 0.04), plank],
        [rod([x, 1, z], [z, 1, -x], 0.03), plank],
        [rod([x, 0.1, z], [z, 1, -x], 0.022), wood],
      ],
    ),
  ],
  flag: [2, flag([0, 0, 0], 1.4)],
};
