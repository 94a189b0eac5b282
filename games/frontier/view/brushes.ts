// The batches that units and effects are drawn with: the same few draw calls for ten units or ten thousand.
import type { Camera } from "@myriad/camera";
import { Batch } from "@myriad/draw/batch";
import { bars, drawOrder, groundMarks, sparks } from "@myriad/draw/marks";
import type { Spot } from "@myriad/grid";
import type { Relief } from "@myriad/relief";
import { arrowShape, figureMaterial, figureShape, knownKinds } from "./figures";

export class Brushes {
  private readonly material = figureMaterial();
  private readonly figures = new Map(
    knownKinds.map((kind) => [kind, new Batch(figureShape(kind), this.material, drawOrder.figures)]),
  );
  private readonly pawns = new Batch(figureShape(), this.material, drawOrder.figures);
  readonly arrows = new Batch(arrowShape(), this.material, drawOrder.figures);
  readonly ground = groundMarks();
  readonly sparks = sparks();
  readonly bars = bars();
  readonly all = [...this.figures.values(), this.pawns, this.arrows, this.ground, this.sparks, this.bars];

  constructor(
    private readonly camera: Camera,
    private readonly relief: Relief,
  ) {}

  figure(kind: string): Batch {
    return this.figures.get(kind) ?? this.pawns;
  }

  /** The point of the scene that is on the ground there. */
  footOf({ x, y }: Spot): [x: number, y: number, z: number] {
    return [x - this.camera.origin.x, this.relief.at(x, y), y - this.camera.origin.y];
  }
}
