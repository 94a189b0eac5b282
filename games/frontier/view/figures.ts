// The units' shapes. Each faces east, stands about a tile tall, and is posed by its shader.
import { type Colour, rgb } from "@myriad/palette";
import { BufferGeometry, Float32BufferAttribute, ShaderMaterial } from "three";
import { type Facet, normalOf, rod, sun, turned } from "./facets";

const skin = rgb(0xe3b48c);
const steel = rgb(0xc6cfd8);
const wood = rgb(0x8a5a2f);
const leather = rgb(0x4a3829);
const straw = rgb(0xe6c878);

/** How a part moves. The shader knows these numbers. */
const limb = { body: 0, leftLeg: 1, rightLeg: -1, swung: 2, thrust: 3 };

type Part = [facets: Facet[], paint: Colour | "team", limb?: number];

const round = (sides: number, radii: number[], heights: number[]) =>
  turned([0, 0, 0], sides, radii, heights, Math.PI / sides);

const legs: Part[] = [
  [rod([0, 0, -0.09], [0, 0.36, -0.08], 0.06, 0.08, 3), leather, limb.leftLeg],
  [rod([0, 0, 0.09], [0, 0.36, 0.08], 0.06, 0.08, 3), leather, limb.rightLeg],
];
const head: Part = [round(5, [0.08, 0.125, 0], [0.72, 0.83, 0.97]), skin];

const parts: Record<string, Part[]> = {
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
};

/** For kinds that a balance file has added. */
const pawn: Part[] = [
  [round(6, [0.3, 0.13, 0.22, 0], [0, 0.65, 0.82, 1.05]), "team"],
  [rod([0.1, 0.8, 0], [0.42, 0.8, 0], 0.08, 0), steel, limb.thrust],
];

/** The radius, in tiles, of a unit that is drawn at the size given here. */
export const figureRadius = 0.29;

export const knownKinds = Object.keys(parts);

function shapeOf(all: Part[]): BufferGeometry {
  const lists = { position: [] as number[], normal: [] as number[], paint: [] as number[], part: [] as number[] };
  for (const [facets, paint, moves = limb.body] of all) {
    for (const facet of facets) {
      for (const corner of facet) {
        lists.position.push(...corner);
        lists.normal.push(...normalOf(...facet));
        lists.paint.push(...(paint === "team" ? rgb(0) : paint));
        lists.part.push(Number(paint === "team"), moves, 0);
      }
    }
  }
  const shape = new BufferGeometry();
  for (const [name, list] of Object.entries(lists)) shape.setAttribute(name, new Float32BufferAttribute(list, 3));
  return shape;
}

export const figureShape = (kind?: string) => shapeOf(kind === undefined ? pawn : parts[kind]);

export const arrowShape = () =>
  shapeOf([
    [rod([0, -0.35, 0], [0, 0.35, 0], 0.025, 0.025, 3), straw],
    [rod([0, -0.4, 0], [0, -0.15, 0], 0.07, 0, 3), "team"],
  ]);

/** The place ends with the facing, and the tint with a white flash. The pose is size, lean, stride and swing. */
export function figureMaterial(): ShaderMaterial {
  return new ShaderMaterial({
    // Only so that it is sorted with the marks, and drawn after those on the ground.
    transparent: true,
    vertexShader: /* glsl */ `
      attribute vec3 paint, part;
      attribute vec4 place, tint, pose;
      varying vec3 colour;
      mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }
      vec3 posed(vec3 point) {
        point.xy = turn(-pose.y) * point.xy;
        point.xz = turn(place.w) * point.xz;
        return point;
      }
      void main() {
        vec3 point = position;
        if (abs(part.y) == ${limb.leftLeg}.0) point.x += part.y * pose.z * (0.36 - point.y) * 0.6;
        if (part.y == ${limb.swung}.0) point.xy = turn(-1.3 * pose.w) * (point.xy - vec2(0.0, 0.55)) + vec2(0.0, 0.55);
        if (part.y == ${limb.thrust}.0) point.x += 0.12 * pose.w;
        float light = 0.62 + 0.55 * max(dot(posed(normal), vec3(${sun.toArray().join(", ")})), 0.0);
        colour = mix(mix(paint, tint.rgb, part.x) * light, vec3(1.0), tint.a);
        gl_Position = projectionMatrix * viewMatrix * vec4(place.xyz + posed(point) * pose.x, 1.0);
      }`,
    fragmentShader: "varying vec3 colour; void main() { gl_FragColor = vec4(colour, 1.0); }",
  });
}
