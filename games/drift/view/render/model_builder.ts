// Puts a model together from simple parts. It fits a sphere of radius 1, with its nose at +x and its top at +z.
import { rgb } from "@myriad/web/draw";
import type { Triple } from "@myriad/web/net";
import type { Drawable } from "@myriad/web/space";
import { BoxGeometry, BufferGeometry, CylinderGeometry, Float32BufferAttribute, SphereGeometry, Vector3 } from "three";
import { solidMaterial } from "./materials";

/** What the solid material makes of a colour. One more, and the colour is multiplied by the copy's livery. */
const finishes = { metal: 0, stone: 2, lamp: 4 };

type Paint = readonly [red: number, green: number, blue: number, finish: number];
export const paint = (hex: number, finish: keyof typeof finishes = "metal", liveried = false): Paint => [
  ...rgb(hex),
  finishes[finish] + Number(liveried),
];

export interface Model extends Drawable {
  nozzles: { at: Vector3; radius: number }[];
}

/** A cut across a hull. */
type Rib = readonly [x: number, halfWidth: number, halfHeight: number, z?: number];

const soot = paint(0x30343c);
const exhaust = paint(0x9fdcff, "lamp");

export class ModelBuilder {
  private readonly positions: number[] = [];
  private readonly paints: number[] = [];
  private readonly nozzles: Model["nozzles"] = [];

  /** With a function, each face is painted by where it is. */
  add(part: BufferGeometry, coat: Paint | ((corner: Vector3) => Paint), at: Triple = [0, 0, 0]): this {
    const corners = (part.index ? part.toNonIndexed() : part).translate(...at).getAttribute("position");
    for (let nth = 0; nth < corners.count; ++nth) {
      this.positions.push(corners.getX(nth), corners.getY(nth), corners.getZ(nth));
      const first = new Vector3().fromBufferAttribute(corners, nth - (nth % 3));
      this.paints.push(...(typeof coat === "function" ? coat(first) : coat));
    }
    return this;
  }

  box(at: Triple, size: Triple, coat: Paint, roll = 0): this {
    return this.add(new BoxGeometry(...size).rotateX(roll), coat, at);
  }

  ball(at: Triple, radius: number, coat: Paint): this {
    return this.add(new SphereGeometry(radius, 10, 6), coat, at);
  }

  /** Along x. */
  tube(at: Triple, length: number, radius: number, coat: Paint, foreRadius = radius, sides = 10): this {
    return this.add(new CylinderGeometry(foreRadius, radius, length, sides).rotateZ(-Math.PI / 2), coat, at);
  }

  /** An eight-sided skin over ribs that are listed from the stern. */
  hull(ribs: readonly Rib[], coat: Paint, at?: Triple): this {
    const skin = new CylinderGeometry(1, 1, 1, 8, ribs.length - 1, false, Math.PI / 8).rotateZ(-Math.PI / 2);
    const corners = skin.getAttribute("position");
    for (let nth = 0; nth < corners.count; ++nth) {
      const [x, halfWidth, halfHeight, z = 0] = ribs[Math.round((corners.getX(nth) + 0.5) * (ribs.length - 1))];
      corners.setXYZ(nth, x, corners.getY(nth) * halfWidth, corners.getZ(nth) * halfHeight + z);
    }
    return this.add(skin, coat, at);
  }

  /** A plate between two chords, each given by its middle and length. `roll` turns it about the ship's length. */
  wing(root: readonly [x: number, out: number, chord: number], tip: typeof root, roll: number, coat: Paint): this {
    const plate = new BoxGeometry();
    const corners = plate.getAttribute("position");
    for (let nth = 0; nth < corners.count; ++nth) {
      const [x, out, chord] = corners.getY(nth) > 0 ? tip : root;
      corners.setXYZ(nth, x + corners.getX(nth) * chord, out, corners.getZ(nth) * (0.015 + 0.05 * chord));
    }
    return this.add(plate.rotateX(roll), coat);
  }

  engine([x, y, z]: Triple, radius: number): this {
    this.nozzles.push({ at: new Vector3(x, y, z), radius });
    this.tube([x + radius, y, z], 2 * radius, radius * 1.1, soot, radius * 0.85);
    return this.tube([x, y, z], 0.02, radius * 0.75, exhaust);
  }

  /** Builds it once to port, with a side of 1, and once to starboard. `roll` mirrors a wing's. */
  both(build: (side: number, roll: (angle: number) => number) => void): this {
    build(1, (angle) => angle);
    build(-1, (angle) => Math.PI - angle);
    return this;
  }

  finish(): Model {
    const shape = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.positions, 3))
      .setAttribute("paint", new Float32BufferAttribute(this.paints, 4));
    shape.computeVertexNormals();
    return { shape, material: solidMaterial, order: 0, nozzles: this.nozzles };
  }
}
