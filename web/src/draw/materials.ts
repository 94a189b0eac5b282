// The shaders that pose, light and shade models. A copy's place ends with its facing, and its tint with a white flash.
import { type IUniform, NotEqualStencilFunc, ReplaceStencilOp, ShaderMaterial } from "three";
import { fogShader } from "./fog";
import { limb } from "./model";
import { sun } from "./primitives";

export type Uniforms = { fogMap: IUniform; seconds: IUniform<number> };

/** A figure's pose is size, lean, stride and swing. A structure's is size, the height built, and how ghostly it is. */
export type ModelType = "figure" | "structure";

/** The camera looks down, which would leave little of a building but its roof. */
export const structureStretch = 1.15;

const posing: Record<ModelType, string> = {
  figure: /* glsl */ `
    float lean = pose.y, ghostly = 0.0;
    if (abs(part.y) == ${limb.leftLeg}.0) point.x += part.y * pose.z * (0.36 - point.y) * 0.6;
    if (part.y == ${limb.swung}.0) point.xy = turn(-1.3 * pose.w) * (point.xy - vec2(0.0, 0.55)) + vec2(0.0, 0.55);
    if (part.y == ${limb.hurled}.0) point.xy = turn(-1.25 * pose.w) * (point.xy - vec2(0.0, 0.25)) + vec2(0.0, 0.25);
    if (part.y == ${limb.thrust}.0) point.x += 0.22 * pose.w;`,
  structure: /* glsl */ `
    float lean = 0.0, ghostly = pose.z;
    if (part.y == ${limb.waving}.0) point.z += 0.09 * sin(seconds * 5.0 - point.x * 7.0);
    if (part.y == ${limb.floating}.0) {
      point.xz = turn(seconds) * point.xz;
      facing.xz = turn(seconds) * facing.xz;
      point.y += 0.1 * sin(seconds * 2.0);
    }
    // What is not yet built is pressed almost flat, so that its faces keep their order.
    if (point.y > pose.y) point.y = pose.y + (point.y - pose.y) * 0.01;
    point.y *= ${structureStretch};`,
};

const vertexShader = (sort: ModelType, finish: string) => /* glsl */ `
  attribute vec3 paint, part;
  attribute vec4 place, tint, pose;
  uniform float seconds;
  varying vec4 colour;
  ${fogShader}
  const vec3 sun = vec3(${sun.toArray().join(", ")});
  mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }
  vec3 turned(vec3 point, float lean) {
    point.xy = turn(-lean) * point.xy;
    point.xz = turn(place.w) * point.xz;
    return point;
  }
  void main() {
    vec3 point = position, facing = normal;
    ${posing[sort]}
    point = turned(point, lean) * pose.x;
    ${finish}
    gl_Position = projectionMatrix * viewMatrix * vec4(place.xyz + point, 1.0);
  }`;

const fragmentShader = "varying vec4 colour; void main() { gl_FragColor = colour; }";

export function modelMaterial(sort: ModelType, uniforms: Uniforms): ShaderMaterial {
  const finish = /* glsl */ `
    float light = (0.62 + 0.52 * max(dot(turned(facing, lean), sun), 0.0)) * (0.84 + 0.16 * smoothstep(0.0, 0.5, point.y));
    // A roof is a broad thing, and would glare in a team's full colour.
    vec3 team = ${sort === "structure" ? "mix(tint.rgb, vec3(0.3, 0.3, 0.34), 0.24)" : "tint.rgb"};
    vec3 lit = mix(paint, team, part.x) * mix(light, 1.0 + 0.1 * sin(seconds * 6.0), part.z);
    ${sort === "structure" ? "lit = fogged(lit, place.xz);" : ""}
    colour = vec4(mix(mix(lit, vec3(1.0), tint.a), tint.rgb, ghostly), 1.0 - ghostly * 0.7);`;
  // Being transparent also has it sorted with the marks, and drawn after those on the ground.
  return new ShaderMaterial({ uniforms, transparent: true, vertexShader: vertexShader(sort, finish), fragmentShader });
}

/** Lays a model flat, away from the sun. The stencil keeps overlapping triangles from darkening a pixel twice. */
export function shadowMaterial(sort: ModelType, uniforms: Uniforms): ShaderMaterial {
  const finish = /* glsl */ `
    point = vec3(point.x, 0.0, point.z) - vec3(sun.x, 0.0, sun.z) / sun.y * max(point.y, 0.0);
    if (ghostly > 0.0) point = vec3(0.0);
    colour = vec4(0.03, 0.06, 0.08, 0.3);`;
  return new ShaderMaterial({
    uniforms,
    transparent: true,
    depthTest: false,
    depthWrite: false,
    stencilWrite: true,
    stencilRef: 1,
    stencilFunc: NotEqualStencilFunc,
    stencilZPass: ReplaceStencilOp,
    vertexShader: vertexShader(sort, finish),
    fragmentShader,
  });
}
