// How Frontier's land looks. A region is one mesh, trees and all, with its light and shade worked into its colours.
import { fogShader } from "@myriad/draw/fog";
import { chunkTiles, clamp } from "@myriad/grid";
import { Ground, groundOf, type Land, levelOf, type Plot } from "@myriad/land";
import { type Colour, rgb, scaled } from "@myriad/palette";
import { isStone, isVoid, isWet, type Relief, scatter, tilesRound } from "@myriad/relief";
import { BufferAttribute, BufferGeometry, type IUniform, ShaderMaterial } from "three";
import { type Corner, type Facet, normalOf, sun, turned } from "./facets";

const groundColours: Record<number, Colour> = {
  [Ground.grass]: rgb(0x83a253),
  [Ground.meadow]: rgb(0x679749),
  [Ground.sand]: rgb(0xd8c690),
  [Ground.dirt]: rgb(0xa3905f),
  [Ground.ford]: rgb(0x8fbdb0),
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
const share = (tiles: number[], test: (tile: number) => boolean) => tiles.filter(test).length / tiles.length;
const lightOn = (facet: Facet) => 0.5 + 0.66 * Math.max(normalOf(facet).dot(sun), 0);

/** Smooth from -1 to 1, in patches about `size` tiles across. */
function patchiness(x: number, y: number, size: number): number {
  const [column, row] = [Math.floor(x / size), Math.floor(y / size)];
  const blend = (from: number, to: number, by: number) => from + (to - from) * by * by * (3 - 2 * by);
  const across = (at: number) => blend(scatter(column, at, size), scatter(column + 1, at, size), x / size - column);
  return 2 * blend(across(row), across(row + 1), y / size - row) - 1;
}

interface GroundCorner {
  at: Corner;
  colour: Colour;
  /** The shore is at a half, and deep water at 1. */
  wetness: number;
}

class RegionShape {
  private readonly positions: number[] = [];
  private readonly colours: number[] = [];
  private readonly left: number;
  private readonly top: number;

  constructor(
    private readonly land: Land,
    private readonly relief: Relief,
    plot: Plot,
  ) {
    this.left = plot.x * chunkTiles;
    this.top = plot.y * chunkTiles;
    const side = chunkTiles + 1;
    const corners = Array.from(relief.heightsOf(plot), (height, index) =>
      this.corner(this.left + (index % side), this.top + Math.floor(index / side), height),
    );
    for (const [index, tile] of plot.tiles.entries()) {
      if (isVoid(tile)) continue;
      const [column, row] = [index & 31, index >> 5];
      const [a, b, c, d] = [0, side, side + 1, 1].map((offset) => corners[row * side + column + offset]);
      const [x, y] = [this.left + column, this.top + row];
      const halves =
        scatter(x, y, 1) < 0.5
          ? [
              [a, b, c],
              [a, c, d],
            ]
          : [
              [a, b, d],
              [b, c, d],
            ];
      for (const [half, three] of halves.entries()) this.addGround(three, tile, scatter(x, y, 2 + half));
      this.decorate(x, y, tile);
    }
  }

  geometry(): BufferGeometry {
    const colours = new Uint8Array(Uint8ClampedArray.from(this.colours).buffer);
    return new BufferGeometry()
      .setAttribute("position", new BufferAttribute(new Float32Array(this.positions), 3))
      .setAttribute("paint", new BufferAttribute(colours, 4, true));
  }

  private corner(x: number, y: number, height: number): GroundCorner {
    const touching = tilesRound(this.land, x, y, 1);
    const near = tilesRound(this.land, x, y, 2);
    const soils = [...touching, ...touching, ...near].filter((tile) => !isVoid(tile) && !isStone(tile));
    const paints = soils.map((tile) => (isWet(tile) ? groundColours[Ground.sand] : groundColour(tile)));
    const mean = (part: number) => paints.reduce((sum, paint) => sum + paint[part], 0) / Math.max(paints.length, 1);
    const towardSun = tilesRound(this.land, x - 1, y, 1);
    const shade = 1 - 0.3 * share(towardSun, (tile) => isStone(tile) || isForest(tile));
    const depth = share(near, (tile) => groundOf(tile) === Ground.water);
    const dryness = 0.09 * patchiness(x, y, 9) + 0.05 * patchiness(x, y, 3);
    const wander = (purpose: number) => (touching.some(isVoid) ? 0 : (scatter(x, y, purpose) - 0.5) * 0.4);
    return {
      at: [x - this.left + wander(4), height, y - this.top + wander(5)],
      colour: scaled([mean(0) * (1 + dryness), mean(1), mean(2)], shade * (0.9 + height * 0.035 + dryness * 0.4)),
      wetness: 0.42 * share(touching, isWet) + 0.22 * share(near, isWet) + 0.36 * depth,
    };
  }

  private addGround(corners: GroundCorner[], tile: number, chance: number): void {
    const facet: Facet = [corners[0].at, corners[1].at, corners[2].at];
    if (isStone(tile)) {
      this.addSolid([facet], scaled(groundColour(tile), 0.84 + chance * 0.14));
      return;
    }
    const light = lightOn(facet) * (0.98 + chance * 0.04);
    for (const { at, colour, wetness } of corners) this.addCorner(at, scaled(colour, light), wetness);
  }

  private decorate(x: number, y: number, tile: number): void {
    const chance = (purpose: number) => scatter(x, y, 10 + purpose);
    const pick = (colours: Colour[]) => colours[Math.floor(chance(0) ** 2 * colours.length)];
    const [east, south] = [x + 0.25 + chance(1) / 2, y + 0.25 + chance(2) / 2];
    const foot: Corner = [east - this.left, this.relief.at(east, south), south - this.top];
    const solid = (sides: number, size: number, radii: number[], heights: number[]) =>
      turned(
        foot,
        sides,
        radii.map((radius) => radius * size),
        heights.map((height) => height * size),
        chance(3) * 7,
      );
    // Something stands on every tile at the rim of what blocks, so that the rim can be seen.
    const atRim = (like: (tile: number) => boolean) =>
      [
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
      ].some(([right, down]) => !like(this.land.tile(x + right, y + down)));

    if (isForest(tile)) {
      const rim = atRim(isForest);
      if (!rim && chance(4) > 0.5) return;
      const size = (rim ? 0.7 : 1) + chance(5) * 0.45;
      if (rim) this.addSolid(solid(3, size, [0.12, 0.09], [-0.2, 0.7]), bark);
      if (chance(6) < 0.72) {
        this.addSolid(solid(6, size, [0.66, 0], [0.35, 1.6]), pick(needles));
        this.addSolid(solid(5, size, [0.45, 0], [1.05, 2.15]), scaled(pick(needles), 1.15));
      } else {
        this.addSolid(solid(5, size, [0.4, 0.7, 0.45, 0], [0.55, 1.05, 1.55, 1.7]), pick(leaves));
      }
    } else if (isStone(tile)) {
      if (!atRim(isStone)) return;
      const boulder = solid(5, 0.75 + chance(5) * 0.45, [0.62, 0.55, 0.3, 0], [-0.9, 0.15, 0.5, 0.58]);
      this.addSolid(boulder, scaled(groundColour(tile), 0.9 + chance(4) * 0.2));
    } else if (groundOf(tile) <= Ground.meadow && chance(4) < 0.11) {
      const flowers = groundOf(tile) === Ground.meadow && chance(6) < 0.4;
      if (flowers) this.addSolid(solid(4, 1, [0.07, 0], [0.12, 0.17]), pick(blossoms));
      else this.addSolid(solid(4, 0.7 + chance(5), [0.13, 0], [-0.03, 0.2]), scaled(groundColour(tile), 1.05));
    }
  }

  private addSolid(facets: Facet[], colour: Colour): void {
    for (const facet of facets) {
      const lit = scaled(colour, lightOn(facet));
      for (const corner of facet) this.addCorner(corner, lit, 0);
    }
  }

  private addCorner(at: Corner, [red, green, blue]: Colour, wetness: number): void {
    this.positions.push(...at);
    this.colours.push(red * 255, green * 255, blue * 255, clamp(wetness, 0, 1) * 255);
  }
}

export const regionShape = (land: Land, relief: Relief, plot: Plot) => new RegionShape(land, relief, plot).geometry();

export function terrainMaterial(uniforms: { fogMap: IUniform; seconds: IUniform }): ShaderMaterial {
  const shared = "varying vec4 surface; varying vec2 spot;";
  return new ShaderMaterial({
    uniforms,
    vertexShader: /* glsl */ `${shared}
      attribute vec4 paint;
      void main() {
        vec4 point = modelMatrix * vec4(position, 1.0);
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
