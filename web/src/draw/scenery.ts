// Trees, boulders and plants. Each is lit beforehand at a few turns, so that planting one is only a copy.
import { lathe, lightOn } from "./primitives";

const turns = 8;

/** Four numbers to a corner: x, y, z and the light on it. One list for each turn. */
export type Prop = Float32Array[];

function prop(sides: number, radii: number[], heights: number[]): Prop {
  return Array.from({ length: turns }, (_, turn) => {
    const triangles = lathe([0, 0, 0], sides, radii, heights, (turn * 2 * Math.PI) / turns / sides);
    return Float32Array.from(
      triangles.flatMap((triangle) => triangle.flatMap((corner) => [...corner, lightOn(...triangle)])),
    );
  });
}

export const scenery = {
  trunk: prop(3, [0.12, 0.09], [-0.2, 0.7]),
  pineSkirt: prop(6, [0.66, 0], [0.35, 1.6]),
  pineTop: prop(5, [0.45, 0], [1.05, 2.15]),
  crown: prop(5, [0.4, 0.7, 0.45, 0], [0.55, 1.05, 1.55, 1.7]),
  boulder: prop(5, [0.62, 0.55, 0.3, 0], [-0.9, 0.15, 0.5, 0.58]),
  stump: prop(4, [0.13, 0.07, 0], [-0.1, 0.55, 0.8]),
  flower: prop(4, [0.07, 0], [0.12, 0.17]),
  tuft: prop(4, [0.13, 0], [-0.03, 0.2]),
};
