// The batches that everything on the land is drawn with: one for each model, however many copies there are.
import { ArtPainter } from "@myriad/web/art";
import {
  Batch,
  bars,
  type Colour,
  drawOrder,
  geometryOf,
  groundMarks,
  heightOf,
  type Model,
  type ModelType,
  modelMaterial,
  shadowMaterial,
  sparks,
  structureStretch,
  type Uniforms,
} from "@myriad/web/draw";
import type { Camera, Heightmap, Spot } from "@myriad/web/map";
import type { Realm } from "../state/realm";
import { arrow, boulder, figures, loads } from "./figures";
import { figureNameOf, structureNameOf } from "./models";
import { structures } from "./structures";

// A crowd hides its own shadows, and they would double what it costs.
const mostShadowsOfOneModel = 120;

const mapped = <From, To>(record: Record<string, From>, to: (from: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, from]) => [name, to(from)]));

interface StructurePose {
  /** From 0 to 1. */
  built?: number;
  ghostly?: number;
  flash?: number;
}

export class Batches {
  readonly ground = groundMarks();
  readonly sparks = sparks();
  readonly bars = bars();
  readonly all = [this.ground, this.sparks, this.bars];
  readonly art: ArtPainter;
  readonly arrows: Batch;
  readonly boulders: Batch;
  readonly loads: Record<string, Batch>;
  private readonly figures: Record<string, Batch>;
  private readonly structures: Record<string, { batch: Batch; width: number; height: number }>;

  constructor(
    private readonly camera: Camera,
    private readonly heightmap: Heightmap,
    private readonly realm: Realm,
    uniforms: Uniforms,
  ) {
    this.art = new ArtPainter(realm.art, (spot) => this.footOf(spot));
    const batchMaker = (sort: ModelType, castsShadow: boolean) => {
      const [material, shadow] = [modelMaterial(sort, uniforms), shadowMaterial(sort, uniforms)];
      return (model: Model) => {
        const batch = new Batch(geometryOf(model), material, drawOrder.figures);
        this.all.push(batch);
        return castsShadow ? batch.drawAgain(shadow, drawOrder.shadows, mostShadowsOfOneModel) : batch;
      };
    };
    const [small, structure] = [batchMaker("figure", false), batchMaker("structure", true)];
    this.arrows = small(arrow);
    this.boulders = small(boulder);
    this.loads = mapped(loads, small);
    this.figures = mapped(figures, batchMaker("figure", true));
    this.structures = mapped(structures, ([width, model]) => ({
      batch: structure(model),
      width,
      height: heightOf(model),
    }));
  }

  figure(kind: string): Batch {
    return this.figures[figureNameOf(this.realm.catalogue, kind)];
  }

  /** Draws a structure on a plot this wide, and returns its full height. */
  addStructure(
    kind: string,
    spot: Spot,
    width: number,
    colour: Colour,
    { built = 1, ghostly = 0, flash = 0 }: StructurePose = {},
  ) {
    const own = this.art.stand(kind, spot, colour, { built, ghostly, flash });
    if (own !== undefined) return own;
    const model = this.structures[structureNameOf(this.realm.catalogue, kind)];
    const size = width / model.width;
    model.batch.add(
      ...this.footOf(spot),
      0,
      colour,
      flash,
      size,
      built < 1 ? 0.14 + model.height * 0.8 * built : 99,
      ghostly,
    );
    return model.height * size * structureStretch;
  }

  /** The point of the scene that is on the ground there. */
  footOf({ x, y }: Spot): [x: number, y: number, z: number] {
    return [x - this.camera.origin.x, this.heightmap.at(x, y), y - this.camera.origin.y];
  }
}
