// The fog of war round the camera as a texture, and the shader code that applies it.
import { DataTexture, LinearFilter, RGFormat } from "three";
import { chunkTiles, type Spot } from "../map/grid";
import { seenLevel, type TileMap } from "../map/tile_map";
import { rgb } from "./colours";

/** Nothing farther than this from the scene's origin is drawn. */
export const fogReachTiles = 128;
const side = 2 * fogReachTiles;

export const darkness = rgb(0x0b0f16);

export const fogShader = /* glsl */ `
  uniform sampler2D fogMap;
  vec3 fogged(vec3 colour, vec2 at) {
    vec2 fog = texture2D(fogMap, at / ${side}.0 + 0.5).rg;
    const float seen = ${seenLevel}.0 / 255.0;
    float grey = dot(colour, vec3(0.3, 0.55, 0.15));
    vec3 dim = mix(colour, grey * vec3(0.8, 0.95, 1.25), 0.36);
    float light = 0.54 * smoothstep(0.0, seen * 0.7, fog.r) + 0.2 * smoothstep(seen - 0.04, 1.0, fog.r);
    return mix(mix(vec3(${darkness.join(", ")}), dim, light), colour, smoothstep(0.0, 1.0, fog.g));
  }`;

export class Fog {
  private readonly texels = new Uint8Array(side * side * 2);
  readonly texture = new DataTexture(this.texels, side, side, RGFormat);
  private shown = "";

  constructor(private readonly tileMap: TileMap) {
    this.texture.magFilter = this.texture.minFilter = LinearFilter;
  }

  centreOn(origin: Spot): void {
    const wanted = `${origin.x} ${origin.y} ${this.tileMap.fogVersion}`;
    if (wanted === this.shown) return;
    this.shown = wanted;
    this.texels.fill(0);
    for (let top = 0; top < side; top += chunkTiles) {
      for (let left = 0; left < side; left += chunkTiles) {
        const chunk = this.tileMap.chunk((origin.x - fogReachTiles + left) >> 5, (origin.y - fogReachTiles + top) >> 5);
        if (!chunk?.everGlimpsed) continue;
        for (let index = 0; index < chunk.explored.length; ++index) {
          const texel = ((top + (index >> 5)) * side + left + (index & 31)) * 2;
          this.texels[texel] = chunk.explored[index];
          this.texels[texel + 1] = chunk.visible[index];
        }
      }
    }
    this.texture.needsUpdate = true;
  }
}
