// How the land looks. A region is one shape, trees and all, with its light and shade worked into its colours.
import { BufferAttribute, BufferGeometry, type IUniform, ShaderMaterial } from "three";
import { chunkTiles } from "../map/grid";
import { type Heightmap, isStone, isVoid, noiseAt, soil, wet } from "../map/heightmap";
import { type Measure, measure, PaddedChunk } from "../map/padded_chunk";
import { type Chunk, Ground, groundOf, levelOf, type TileMap } from "../map/tile_map";
import { type Colour, rgb, scaled } from "./colours";
import { fogShader } from "./fog";
import { lightOn, type Vertex } from "./primitives";
import { type Prop, scenery } from "./scenery";

const groundColours: Record<number, Colour> = {
  [Ground.grass]: rgb(0x83a253),
  [Ground.meadow]: rgb(0x679749),
  [Ground.sand]: rgb(0xd8c690),
  [Ground.dirt]: rgb(0xa3905f),
  [Ground.ford]: rgb(0x8fbdb0),
  [Ground.ice]: rgb(0xd9eef7),
  [Ground.ash]: rgb(0x4a4541),
  [Ground.mud]: rgb(0x6d5638),
  [Ground.flood]: rgb(0x4a8ca8),
  [Ground.water]: rgb(0x3a80a8),
  [Ground.forest]: rgb(0x3b6438),
  [Ground.cliff]: rgb(0x8e8273),
  [Ground.rock]: rgb(0x8b8d90),
};
const needles = [0x2f6b42, 0x3a7846, 0x2a5f44, 0x467f43].map(rgb);
const leaves = [0x5c9440, 0x74a040, 0x4f8a43, 0xb9993c].map(rgb);
const blossoms = [0xf5f1dc, 0xf0d860, 0xc9b4e8].map(rgb);
const bark = rgb(0x5b4330);

const groundColour = (tile: number) => groundColours[groundOf(tile)] ?? rgb(0);
export const mapColour = (tile: number) => scaled(groundColour(tile), 0.92 + levelOf(tile) * 0.025);

const isForest = (tile: number) => groundOf(tile) === Ground.forest;
const water = measure((tile) => groundOf(tile) === Ground.water || groundOf(tile) === Ground.flood);
const offMap = measure(isVoid);
const tall = measure((tile) => isStone(tile) || isForest(tile));
// Under water the ground is sand.
const soilPaints = [0, 1, 2].map((part) =>
  measure((tile) => soil[tile] * groundColour(wet[tile] ? Ground.sand : tile)[part]),
);

/** Smooth from -1 to 1, in patches about `size` tiles across. */
function patchiness(x: number, y: number, size: number): number {
  const [column, row] = [Math.floor(x / size), Math.floor(y / size)];
  const blend = (from: number, to: number, by: number) => from + (to - from) * by * by * (3 - 2 * by);
  const across = (at: number) => blend(noiseAt(column, at, size), noiseAt(column + 1, at, size), x / size - column);
  return 2 * blend(across(row), across(row + 1), y / size - row) - 1;
}

interface GroundCorner {
  at: Vertex;
  colour: Colour;
  /** The shore is at a half, and deep water at 1. */
  wetness: number;
}

// Every region is built in these, and copied out. The most on one tile is two triangles of ground and a leafy tree.
const mostCorners = chunkTiles * chunkTiles * (6 + (scenery.trunk[0].length + scenery.crown[0].length) / 4);
const positions = new Float32Array(mostCorners * 3);
const paints = new Uint8ClampedArray(mostCorners * 4);

class ChunkGeometry {
  private count = 0;
  private readonly patch: PaddedChunk;
  private readonly left: number;
  private readonly top: number;

  constructor(
    tileMap: TileMap,
    private readonly heightmap: Heightmap,
    chunk: Chunk,
  ) {
    this.patch = new PaddedChunk(tileMap, chunk);
    this.left = chunk.x * chunkTiles;
    this.top = chunk.y * chunkTiles;
    const side = chunkTiles + 1;
    const corners = Array.from(heightmap.heightsOf(chunk), (height, index) =>
      this.corner(index % side, Math.floor(index / side), height),
    );
    for (let row = 0; row < chunkTiles; ++row) {
      for (let column = 0; column < chunkTiles; ++column) {
        const tile = this.patch.tile(column, row);
        if (isVoid(tile)) continue;
        const northWest = corners[row * side + column];
        const northEast = corners[row * side + column + 1];
        const southWest = corners[(row + 1) * side + column];
        const southEast = corners[(row + 1) * side + column + 1];
        const slants = this.chance(column, row, 1) < 0.5;
        this.addGround(northWest, southWest, slants ? southEast : northEast, tile, this.chance(column, row, 2));
        this.addGround(slants ? northWest : southWest, southEast, northEast, tile, this.chance(column, row, 3));
        this.decorate(column, row, tile);
      }
    }
  }

  geometry(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute("position", new BufferAttribute(positions.slice(0, this.count * 3), 3))
      .setAttribute("paint", new BufferAttribute(new Uint8Array(paints.subarray(0, this.count * 4)), 4, true));
  }

  private chance(column: number, row: number, purpose: number): number {
    return noiseAt(this.left + column, this.top + row, purpose);
  }

  private corner(column: number, row: number, height: number): GroundCorner {
    const touching = (values: Measure) => this.patch.sum(values, column, row, 1) / 4;
    const near = (values: Measure) => this.patch.sum(values, column, row, 2) / 16;
    const weight = Math.max(touching(soil) + 2 * near(soil), 0.01);
    const mean = (part: number) => (touching(soilPaints[part]) + 2 * near(soilPaints[part])) / weight;
    const shade = 1 - 0.075 * this.patch.sum(tall, column - 1, row, 1);
    const [x, y] = [this.left + column, this.top + row];
    const dryness = 0.09 * patchiness(x, y, 9) + 0.05 * patchiness(x, y, 3);
    const wander = touching(offMap) > 0 ? 0 : 0.4;
    return {
      at: [column + (noiseAt(x, y, 4) - 0.5) * wander, height, row + (noiseAt(x, y, 5) - 0.5) * wander],
      colour: scaled([mean(0) * (1 + dryness), mean(1), mean(2)], shade * (0.9 + height * 0.035 + dryness * 0.4)),
      wetness: 0.42 * touching(wet) + 0.22 * near(wet) + 0.36 * near(water),
    };
  }

  private addGround(a: GroundCorner, b: GroundCorner, c: GroundCorner, tile: number, chance: number): void {
    const stone = isStone(tile) ? groundColour(tile) : undefined;
    const light = lightOn(a.at, b.at, c.at) * (stone ? 0.84 + chance * 0.14 : 0.98 + chance * 0.04);
    for (const { at, colour, wetness } of [a, b, c]) {
      this.addCorner(at[0], at[1], at[2], stone ?? colour, light, stone ? 0 : wetness);
    }
  }

  private decorate(column: number, row: number, tile: number): void {
    const chance = (purpose: number) => this.chance(column, row, 10 + purpose);
    const pick = (colours: Colour[]) => colours[Math.floor(chance(0) ** 3 * colours.length)];
    const plant = (prop: Prop, size: number, colour: Colour, light = 1) => {
      const x = column + 0.25 + chance(1) / 2;
      const z = row + 0.25 + chance(2) / 2;
      const y = this.heightmap.at(this.left + x, this.top + z);
      const shape = prop[Math.floor(chance(3) * prop.length)];
      for (let at = 0; at < shape.length; at += 4) {
        this.addCorner(
          x + shape[at] * size,
          y + shape[at + 1] * size,
          z + shape[at + 2] * size,
          colour,
          light * shape[at + 3],
          0,
        );
      }
    };

    // Something stands on every tile at the rim of what blocks, so that the rim can be seen.
    if (isForest(tile)) {
      const rim = this.atRim(column, row, isForest);
      if (!rim && chance(4) > 0.5) return;
      const size = (rim ? 0.7 : 1) + chance(5) * 0.45;
      if (rim) plant(scenery.trunk, size, bark);
      if (chance(6) < 0.72) {
        plant(scenery.pineSkirt, size, pick(needles));
        plant(scenery.pineTop, size, pick(needles), 1.15);
      } else {
        plant(scenery.crown, size, pick(leaves));
      }
    } else if (isStone(tile)) {
      if (!this.atRim(column, row, isStone)) return;
      plant(scenery.boulder, 0.75 + chance(5) * 0.45, groundColour(tile), 0.9 + chance(4) * 0.2);
    } else if (groundOf(tile) === Ground.ash) {
      if (chance(4) < 0.3) plant(scenery.stump, 0.6 + chance(5), bark, 0.45);
    } else if (groundOf(tile) <= Ground.meadow && chance(4) < 0.11) {
      if (groundOf(tile) === Ground.meadow && chance(6) < 0.4) plant(scenery.flower, 1, pick(blossoms));
      else plant(scenery.tuft, 0.7 + chance(5), groundColour(tile), 1.05);
    }
  }

  private atRim(column: number, row: number, like: (tile: number) => boolean): boolean {
    const differs = (right: number, down: number) => !like(this.patch.tile(column + right, row + down));
    return differs(1, 0) || differs(-1, 0) || differs(0, 1) || differs(0, -1);
  }

  private addCorner(x: number, y: number, z: number, colour: Colour, light: number, wetness: number): void {
    const at = this.count++;
    positions[at * 3] = x;
    positions[at * 3 + 1] = y;
    positions[at * 3 + 2] = z;
    for (let part = 0; part < 3; ++part) paints[at * 4 + part] = colour[part] * light * 255;
    paints[at * 4 + 3] = wetness * 255;
  }
}

export const chunkGeometry = (tileMap: TileMap, heightmap: Heightmap, chunk: Chunk) =>
  new ChunkGeometry(tileMap, heightmap, chunk).geometry();

export function terrainMaterial(uniforms: { fogMap: IUniform; seconds: IUniform }): ShaderMaterial {
  const shared = "varying vec4 surface; varying vec2 spot;";
  return new ShaderMaterial({
    uniforms,
    vertexShader: /* glsl */ `${shared}
      #include <batching_pars_vertex>
      attribute vec4 paint;
      void main() {
        #include <batching_vertex>
        vec4 point = batchingMatrix * vec4(position, 1.0);
        surface = paint;
        spot = point.xz;
        gl_Position = projectionMatrix * viewMatrix * point;
      }`,
    fragmentShader: /* glsl */ `${shared} ${fogShader}
      uniform float seconds;
      void main() {
        vec3 colour = surface.rgb;
        if (surface.a > 0.36) {
          // The waves repeat with the regions, so they hold still when the scene's origin moves.
          vec2 wave = spot * ${(2 * Math.PI) / chunkTiles};
          float ripple = sin(wave.x * 7.0 + seconds + 2.0 * sin(wave.y * 5.0)) *
                         sin(wave.y * 16.0 - seconds * 1.3 + 2.0 * sin(wave.x * 4.0));
          float depth = surface.a + 0.02 * ripple;
          vec3 water = mix(vec3(0.47, 0.73, 0.72), vec3(0.16, 0.43, 0.62), smoothstep(0.6, 1.0, depth));
          water += 0.07 * smoothstep(0.7, 1.0, ripple) + 0.3 * (1.0 - smoothstep(0.42, 0.52, depth));
          colour = mix(colour, water, smoothstep(0.39, 0.42, depth) * (0.45 + 0.55 * depth));
        }
        gl_FragColor = vec4(fogged(colour, spot), 1.0);
      }`,
  });
}
