// Draws any number of copies of one baked model, each at its own frame.
import { DataTexture, DoubleSide, FloatType, NoColorSpace, RGBAFormat, ShaderMaterial } from "three";
import { Batch } from "../draw/batch";
import { drawOrder } from "../draw/marks";
import { sun } from "../draw/primitives";
import { type BakedModel, rowTexels } from "./bake";

// A copy's place ends with its facing, and its tint with a white flash. Its pose is its size, its frame, the share of
// its height that stands, and how ghostly it is.
const vertexShader = /* glsl */ `
  attribute float vertex;
  attribute vec3 paint;
  attribute vec4 place, tint, pose;
  uniform sampler2D frames;
  uniform int vertices;
  uniform float team;
  varying vec3 colour;
  varying vec2 spot;
  varying vec2 fade;
  vec4 texel(float frame) {
    int at = int(frame) * vertices + int(vertex);
    return texelFetch(frames, ivec2(at % ${rowTexels}, at / ${rowTexels}), 0);
  }
  void main() {
    vec4 before = texel(floor(pose.y));
    vec3 point = mix(before.xyz, texel(ceil(pose.y)).xyz, fract(pose.y)) * pose.x;
    int bits = int(before.w);
    vec3 facing = vec3(bits & 255, (bits >> 8) & 255, bits >> 16) / 127.0 - 1.0;
    mat2 turn = mat2(cos(place.w), sin(place.w), -sin(place.w), cos(place.w));
    point.xz = turn * point.xz;
    facing.xz = turn * facing.xz;
    point.y *= pose.z;
    float light = 0.62 + 0.52 * max(dot(facing, vec3(${sun.toArray().join(", ")})), 0.0);
    colour = mix(paint, tint.rgb, max(team, pose.w * 0.7)) * light;
    spot = uv;
    fade = vec2(tint.a, 1.0 - pose.w * 0.7);
    gl_Position = projectionMatrix * viewMatrix * vec4(place.xyz + point, 1.0);
  }`;

const fragmentShader = /* glsl */ `
  uniform sampler2D skin;
  varying vec3 colour;
  varying vec2 spot;
  varying vec2 fade;
  void main() {
    vec4 surface = texture2D(skin, spot);
    if (surface.a < 0.5) discard;
    gl_FragColor = vec4(mix(surface.rgb * colour, vec3(1.0), fade.x), fade.y);
  }`;

/** One batch for each of the model's parts. */
export function batchesOf({ parts, texels, vertices }: BakedModel): Batch[] {
  const frames = new DataTexture(texels, rowTexels, texels.length / 4 / rowTexels, RGBAFormat, FloatType);
  const white = new DataTexture(new Uint8Array([255, 255, 255, 255]));
  frames.needsUpdate = white.needsUpdate = true;
  return parts.map(({ shape, texture = white, team }) => {
    // Every shader here works in the screen's own colours.
    texture.colorSpace = NoColorSpace;
    const uniforms = {
      frames: { value: frames },
      vertices: { value: vertices },
      skin: { value: texture },
      team: { value: Number(team) },
    };
    const options = { uniforms, vertexShader, fragmentShader, side: DoubleSide, forceSinglePass: true };
    return new Batch(shape, new ShaderMaterial({ ...options, transparent: true }), drawOrder.figures);
  });
}
