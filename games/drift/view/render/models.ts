// The model for each body, made when it is first seen.
import type { Body } from "@myriad/web/space";
import { BoxGeometry, IcosahedronGeometry, TorusGeometry, Vector3 } from "three";
import type { ContactType } from "../state/world";
import { type Model, ModelBuilder, paint } from "./model_builder";
import { chance, clouds } from "./noise";
import { shipPlans } from "./ships";

const rockShapes = 5;

function station(builder: ModelBuilder): void {
  const [pale, steel, dark] = [paint(0xd0d4da), paint(0x8b939e), paint(0x474e5a)];
  const [livery, window, guide] = [paint(0xffffff, "metal", true), paint(0xffdf9e, "lamp"), paint(0x7dffc0, "lamp")];
  builder.add(new TorusGeometry(0.8, 0.085, 6, 36).scale(1, 1, 1.4).rotateY(Math.PI / 2), pale);
  builder.tube([-0.1, 0, 0], 1.6, 0.07, steel).tube([0, 0, 0], 0.36, 0.2, pale, 0.2, 12);
  builder.tube([0.26, 0, 0], 0.16, 0.2, steel, 0.1, 12).tube([0, 0, 0], 0.07, 0.215, livery, 0.215, 12);
  builder.tube([0.66, 0, 0], 0.24, 0.12, pale, 0.2, 8).tube([0.785, 0, 0], 0.012, 0.17, guide, 0.17, 8);
  builder.tube([0.795, 0, 0], 0.016, 0.15, dark, 0.15, 8).ball([-0.92, 0, 0], 0.03, paint(0xff5544, "lamp"));
  const round = (
    count: number,
    out: number,
    x: number,
    size: [number, number, number],
    coat: typeof pale,
    from = 0,
  ) => {
    for (let nth = 0; nth < count; ++nth) {
      builder.add(new BoxGeometry(...size).translate(x, out, 0).rotateX((2 * Math.PI * (nth + from)) / count), coat);
    }
  };
  round(6, 0.47, 0, [0.05, 0.6, 0.04], steel);
  round(6, 0.8, 0, [0.28, 0.21, 0.16], steel);
  round(6, 0.8, 0, [0.29, 0.22, 0.05], livery);
  for (const x of [-0.104, 0.104]) round(72, 0.8, x, [0.008, 0.022, 0.03], window, 0.5);
  round(72, 0.882, 0, [0.05, 0.008, 0.02], window, 0.5);
  round(12, 0.197, 0.11, [0.03, 0.008, 0.04], window, 0.5);
  round(4, 0.15, -0.36, [0.22, 0.13, 0.13], dark, 0.5);
  round(4, 0.33, -0.7, [0.012, 0.56, 0.015], pale);
  for (const out of [0.24, 0.39, 0.54]) round(4, out, -0.7, [0.006, 0.135, 0.24], paint(0x27478c));
}

function rock(builder: ModelBuilder, seed: number): void {
  const lump = new IcosahedronGeometry(1, 7);
  const corners = lump.getAttribute("position");
  for (let nth = 0; nth < corners.count; ++nth) {
    const corner = new Vector3().fromBufferAttribute(corners, nth);
    corner.multiplyScalar(0.5 + 0.75 * clouds(corner, 1.2, seed) + 0.12 * clouds(corner, 4, seed));
    corners.setXYZ(nth, corner.x, corner.y * 0.92, corner.z * (0.75 + 0.2 * chance(seed)));
  }
  builder.add(lump, (corner) => {
    if (clouds(corner, 2.6, seed + rockShapes) > 0.64) return paint(0xd0d0d0, "stone", true);
    return paint(0x5a544e + 0x010101 * Math.floor(60 * clouds(corner, 3, seed)), "stone");
  });
}

function crate(builder: ModelBuilder): void {
  builder.box([0, 0, 0], [1.3, 0.85, 0.85], paint(0xd9a22e)).box([0, 0, 0], [0.12, 0.9, 0.9], paint(0x7dffc0, "lamp"));
  builder.both((side) => builder.box([side * 0.55, 0, 0], [0.25, 0.95, 0.95], paint(0x474e5a)));
}

const plans: Record<string, (builder: ModelBuilder, seed: number) => void> = { ...shipPlans, station, rock, crate };
const made = new Map<string, Model>();

/** A hull that a balance file adds borrows a model by its size. */
export function modelOf({ shape, radius, id }: Body, type: ContactType): Model {
  const usual = Object.hasOwn(plans, shape) ? shape : radius < 20 ? "fighter" : "frigate";
  const name = usual === "fighter" && type === "hostile" ? "raider" : usual;
  const seed = name === "rock" ? Number(id.slice(-3)) % rockShapes : 0;
  let model = made.get(name + seed);
  if (!model) {
    const builder = new ModelBuilder();
    plans[name](builder, seed);
    model = builder.finish();
    // A station turns about its z axis.
    if (name === "station") model.shape.rotateY(-Math.PI / 2);
    made.set(name + seed, model);
  }
  return model;
}
