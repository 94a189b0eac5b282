// Low-polygon shapes as lists of triangles, each wound anticlockwise as seen from outside.
import { Quaternion, Vector3 } from "three";

export type Vertex = readonly [x: number, y: number, z: number];
export type Triangle = readonly [Vertex, Vertex, Vertex];

/** Toward the sun, which stands in the south-west. */
export const sun = new Vector3(-0.55, 0.75, 0.37).normalize();

export function normalOf(a: Vertex, b: Vertex, c: Vertex): Vertex {
  const x = (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1]);
  const y = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
  const z = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const length = Math.sqrt(x * x + y * y + z * z);
  return [x / length, y / length, z / length];
}

/** About 1 on level ground. */
export function lightOn(a: Vertex, b: Vertex, c: Vertex): number {
  const normal = normalOf(a, b, c);
  return 0.5 + 0.66 * Math.max(normal[0] * sun.x + normal[1] * sun.y + normal[2] * sun.z, 0);
}

/** A solid turned about an upright axis through `foot`, with these radii at these heights from the bottom up. */
export function lathe(foot: Vertex, sides: number, radii: number[], heights: number[], twist = 0): Triangle[] {
  const corner = (ring: number, side: number): Vertex => {
    const angle = twist + (side * 2 * Math.PI) / sides;
    const [radius, height] = [radii[ring], heights[ring]];
    return [foot[0] + radius * Math.cos(angle), foot[1] + height, foot[2] - radius * Math.sin(angle)];
  };
  const triangles: Triangle[] = [];
  for (let ring = 0; ring + 1 < radii.length; ++ring) {
    for (let side = 0; side < sides; ++side) {
      if (radii[ring] > 0) triangles.push([corner(ring, side), corner(ring, side + 1), corner(ring + 1, side)]);
      if (radii[ring + 1] > 0) {
        triangles.push([corner(ring, side + 1), corner(ring + 1, side + 1), corner(ring + 1, side)]);
      }
    }
  }
  return triangles;
}

export function moved(triangles: Triangle[], to: (corner: Vertex) => Vertex): Triangle[] {
  return triangles.map(([a, b, c]) => [to(a), to(b), to(c)]);
}

/** Lays an upright solid along the line from `start` to `end`, with its heights as shares of that line. */
function along(start: Vertex, end: Vertex, upright: Triangle[]): Triangle[] {
  const line = new Vector3(...end).sub(new Vector3(...start));
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), line.clone().normalize());
  return moved(upright, ([x, y, z]) =>
    new Vector3(x, y * line.length(), z)
      .applyQuaternion(turn)
      .add(new Vector3(...start))
      .toArray(),
  );
}

export function rod(start: Vertex, end: Vertex, radius: number, endRadius = radius, sides = 4): Triangle[] {
  return along(start, end, lathe([0, 0, 0], sides, [0, radius, endRadius, 0], [0, 0, 1, 1]));
}

/** Stands on `foot`, and is `width` along x and `depth` along z. Its top is smaller by `taper`, along x and z. */
export function block(foot: Vertex, width: number, height: number, depth: number, taper = [1, 1]): Triangle[] {
  const cube = lathe([0, 0, 0], 4, [Math.SQRT1_2, Math.SQRT1_2, 0], [0, 1, 1], Math.PI / 4);
  const shaped = moved(cube, ([x, y, z]) => [
    foot[0] + x * width * (y > 0 ? taper[0] : 1),
    foot[1] + y * height,
    foot[2] + z * depth * (y > 0 ? taper[1] : 1),
  ]);
  return shaped.filter((triangle) => normalOf(...triangle).every(Number.isFinite));
}

export function ball(centre: Vertex, radius: number, sides = 6): Triangle[] {
  const scale = (shares: number[]) => shares.map((share) => share * radius);
  return lathe(centre, sides, scale([0, 0.85, 0.85, 0]), scale([-1, -0.45, 0.45, 1]), centre[0] * 9);
}

/** Flat, and seen from both sides. */
export const doubleSided = (a: Vertex, b: Vertex, c: Vertex): Triangle[] => [
  [a, b, c],
  [a, c, b],
];
