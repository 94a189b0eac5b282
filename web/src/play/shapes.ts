// The plain shapes for kinds that have no model. Each faces east, and is made for a radius of one half.
import type { ShapeName } from "../art/manifest";
import { limb, type Model, type Part, paint } from "../draw/model";
import { ball, block, lathe, rod } from "../draw/primitives";

const leg = (x: number, z: number, moves: number): Part => [block([x, 0, z], 0.14, 0.38, 0.14), paint.leather, moves];
const posts = Array.from({ length: 12 }, (_, nth) => [
  Math.cos((nth * Math.PI) / 6) / 2,
  Math.sin((nth * Math.PI) / 6) / 2,
]);

export const shapes: Record<ShapeName, Model> = {
  figure: [
    leg(0, -0.13, limb.leftLeg),
    leg(0, 0.13, limb.rightLeg),
    [lathe([0, 0.34, 0], 6, [0, 0.34, 0.22, 0], [0, 0, 0.6, 0.66]), "team"],
    [ball([0.03, 1.14, 0], 0.2), paint.skin],
    [rod([0.2, 0.3, 0.33], [0.32, 1.2, 0.33], 0.035), paint.wood, limb.swung],
  ],
  beast: [
    leg(0.26, -0.18, limb.leftLeg),
    leg(0.26, 0.18, limb.rightLeg),
    leg(-0.26, -0.18, limb.rightLeg),
    leg(-0.26, 0.18, limb.leftLeg),
    [[...ball([-0.15, 0.6, 0], 0.36), ...ball([0.15, 0.6, 0], 0.36)], "team"],
    [ball([0.54, 0.78, 0], 0.19), paint.leather, limb.thrust],
  ],
  block: [[block([0, 0, 0], 0.9, 0.7, 0.9, [0.9, 0.9]), "team"]],
  ball: [[ball([0, 0.45, 0], 0.5, 8), "team"]],
  plant: [
    [rod([0, 0, 0], [0, 0.5, 0], 0.08), paint.wood],
    [[...ball([0, 0.75, 0], 0.42), ...ball([0.2, 0.5, 0.15], 0.28)], "team"],
  ],
  ring: [[posts.flatMap(([x, z]) => rod([x, 0, z], [x, 0.2, z], 0.02)), "team"]],
};
