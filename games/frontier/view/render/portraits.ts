// Small pictures of the models, for the panels. They are drawn here, pixel by pixel, to leave the scene's context alone.
import { type Colour, type Model, normalOf, type Vertex } from "@myriad/web/draw";
import { Euler, Vector3 } from "three";

const side = 128;
const light = new Vector3(-0.45, 0.6, 0.66);
const drawn = new WeakMap<Model, Map<Colour, string>>();

function fillTriangle(picture: ImageData, depths: Float32Array, [a, b, c]: Vertex[], colour: number[]): void {
  const area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const span = (axis: number) => [Math.floor(Math.min(a[axis], b[axis], c[axis])), Math.max(a[axis], b[axis], c[axis])];
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  for (let y = top; y <= bottom; ++y) {
    for (let x = left; x <= right; ++x) {
      const ofA = ((b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x)) / area;
      const ofB = ((c[0] - x) * (a[1] - y) - (c[1] - y) * (a[0] - x)) / area;
      const depth = ofA * a[2] + ofB * b[2] + (1 - ofA - ofB) * c[2];
      if (!(ofA >= 0 && ofB >= 0 && ofA + ofB <= 1 && depth > depths[y * side + x])) continue;
      depths[y * side + x] = depth;
      picture.data.set(colour, (y * side + x) * 4);
    }
  }
}

function draw(model: Model, team: Colour, turn: number): string {
  const view = new Euler(0.38, turn, 0);
  const seen = ([x, y, z]: Vertex): Vertex => new Vector3(x, Math.max(y, 0), z).applyEuler(view).toArray();
  const triangles = model.flatMap(([all, paint]) =>
    all.map(([a, b, c]) => ({ corners: [seen(a), seen(b), seen(c)] as const, paint: paint === "team" ? team : paint })),
  );
  const [across, up] = [0, 1].map((axis) => {
    const all = triangles.flatMap(({ corners }) => corners.map((corner) => corner[axis]));
    return { middle: (Math.min(...all) + Math.max(...all)) / 2, size: Math.max(...all) - Math.min(...all) };
  });
  const scale = (side - 8) / Math.max(across.size, up.size);
  const picture = new ImageData(side, side);
  const depths = new Float32Array(side * side).fill(Number.NEGATIVE_INFINITY);
  for (const { corners, paint } of triangles) {
    const normal = new Vector3(...normalOf(...corners));
    if (!(normal.z > 0)) continue;
    const brightness = 255 * (0.62 + 0.55 * Math.max(normal.dot(light), 0));
    const pixels = corners.map(([x, y, z]): Vertex => {
      return [side / 2 + (x - across.middle) * scale, side / 2 - (y - up.middle) * scale, z];
    });
    fillTriangle(picture, depths, pixels, [...paint.map((part) => part * brightness), 255]);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(picture, 0, 0);
  return canvas.toDataURL();
}

/** As an address for an image. A figure faces east and a structure south, so they are turned differently. */
export function portraitOf(model: Model, team: Colour, isFigure: boolean): string {
  const byTeam = drawn.get(model) ?? new Map<Colour, string>();
  drawn.set(model, byTeam);
  const address = byTeam.get(team) ?? draw(model, team, isFigure ? -0.75 : -0.45);
  byTeam.set(team, address);
  return address;
}
