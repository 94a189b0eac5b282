// The star, planets and moons. Each is a sphere traced on a square that faces the camera, from its direction and
// angular size alone, so that it is as round from low orbit as from 100 AU.
import { Batch, type Colour, rgb } from "@myriad/web/draw";
import type { SpaceCamera } from "@myriad/web/space";
import { DoubleSide, PlaneGeometry, ShaderMaterial, type Vector3 } from "three";
import type { Celestial } from "../state/settings";

const surfaces = { star: 0, barren: 1, living: 2, gas: 3 };
const leastGiantMetres = 15e6;
const leastPixels = { star: 5, other: 1.6 };

/** place: direction, and the sine of the angular radius. tint: colour and surface. pose: to the sun, and a seed. */
const material = new ShaderMaterial({
  transparent: true,
  premultipliedAlpha: true,
  depthTest: false,
  depthWrite: false,
  side: DoubleSide,
  vertexShader: `
    attribute vec4 place, tint, pose;
    flat varying vec4 vPlace, vTint, vPose;
    varying vec3 vAside;
    void main() {
      vec3 across = normalize(cross(place.xyz, abs(place.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
      float sine = min(place.w * (tint.a < 0.5 ? 24.0 : 1.06), 0.999);
      vAside = (across * position.x + cross(place.xyz, across) * position.y) * sine / sqrt(1.0 - sine * sine);
      vPlace = place;
      vTint = tint;
      vPose = pose;
      gl_Position = projectionMatrix * viewMatrix * vec4(place.xyz + vAside, 1.0);
      gl_Position.z = 0.0;
    }`,
  fragmentShader: `
    flat varying vec4 vPlace, vTint, vPose;
    varying vec3 vAside;
    float chance(vec3 cell) {
      cell = fract(cell * vec3(0.1731, 0.2113, 0.1379) + 0.31) * 19.0;
      return fract(cell.x * cell.y * cell.z * (cell.x + cell.y + cell.z));
    }
    float lumps(vec3 point) {
      vec3 cell = floor(point), share = smoothstep(0.0, 1.0, point - cell);
      vec2 step = vec2(0, 1);
      vec4 edges = mix(
        vec4(chance(cell), chance(cell + step.xyx), chance(cell + step.xxy), chance(cell + step.xyy)),
        vec4(chance(cell + step.yxx), chance(cell + step.yyx), chance(cell + step.yxy), chance(cell + 1.0)), share.x);
      vec2 faces = mix(edges.xz, edges.yw, share.y);
      return mix(faces.x, faces.y, share.z);
    }
    float clouds(vec3 point) {
      float sum = 0.0, weight = 0.48;
      for (int octave = 0; octave < 5; ++octave, weight *= 0.55, point = point.yzx * 2.3 + 1.7) sum += weight * lumps(point);
      return sum;
    }
    vec3 ground(vec3 normal) {
      float height = clouds(normal * 2.6 + vPose.w);
      if (vTint.a < 1.5) return vTint.rgb * (0.35 + smoothstep(0.25, 0.75, height) * 0.75);
      if (vTint.a > 2.5) {
        float band = clouds(vec3(vPose.w, 0.5, normal.z * 5.0 + height * 0.45));
        return mix(vTint.rgb * 0.6, mix(vTint.rgb, vec3(1.0), 0.5), smoothstep(0.3, 0.7, band));
      }
      vec3 land = mix(vec3(0.2, 0.38, 0.17), vec3(0.62, 0.52, 0.34), smoothstep(0.54, 0.68, height));
      vec3 colour = mix(vTint.rgb * (0.1 + height), land, smoothstep(0.53, 0.536, height));
      float cloud = smoothstep(0.5, 0.72, clouds(normal * vec3(4.0, 4.0, 8.0) + height * 2.0));
      return mix(colour, vec3(0.95), max(cloud, smoothstep(1.16, 1.2, abs(normal.z) + height * 0.5)));
    }
    void main() {
      float tangent = max(length(vAside), 1e-9), cosine = inversesqrt(1.0 + tangent * tangent);
      float out_ = tangent * cosine / vPlace.w;
      float disc = clamp((1.0 - out_) / fwidth(out_) + 0.5, 0.0, 1.0);
      if (vTint.a < 0.5) {
        float corona = 1.5 * pow(max(out_, 1.0), -1.15) * smoothstep(24.0, 4.0, out_);
        gl_FragColor = vec4(vTint.rgb * corona + disc, disc);
        return;
      }
      if (out_ > 1.06) discard;
      vec3 ray = (vPlace.xyz + vAside) * cosine, limb = (vAside / tangent - vPlace.xyz * tangent) * cosine;
      float depth = sqrt(max(1.0 - out_ * out_, 0.0));
      vec3 normal = limb * min(out_, 1.0) - ray * depth;
      float sun = dot(normal, vPose.xyz);
      vec3 air = mix(vTint.rgb, vec3(0.6, 0.8, 1.0), 0.55) * step(1.5, vTint.a) * (0.1 + smoothstep(-0.3, 0.5, sun));
      vec3 lit = ground(normal) * (vec3(0.07, 0.08, 0.12) + 1.05 * pow(max(sun, 0.0), 0.65));
      vec3 halo = air * exp(-max(out_ - 1.0, 0.0) * 110.0) * 0.75;
      gl_FragColor = vec4(mix(halo, mix(lit, air, 0.75 * pow(1.0 - depth, 3.0)), disc), disc);
    }`,
});

const giants = [0x7cc7bd, 0xd8a56c, 0xc9b98a, 0x4f83e0].map(rgb);
const rocks = [0xc4784e, 0xdcc48e, 0xb0a89c, 0xa9c2d2].map(rgb);

/** By its size and place, so that any balance file gets a varied sky. */
export function appearanceOf(celestial: Celestial, nth: number, isHome: boolean): { colour: Colour; surface: number } {
  if (celestial.kind === "star") return { colour: rgb(0xffd9a0), surface: surfaces.star };
  if (celestial.radius_metres >= leastGiantMetres)
    return { colour: giants[nth % giants.length], surface: surfaces.gas };
  if (isHome) return { colour: rgb(0x2a72d0), surface: surfaces.living };
  return { colour: celestial.kind === "moon" ? rgb(0xb4b4b8) : rocks[nth % rocks.length], surface: surfaces.barren };
}

export class Globes {
  private readonly batch = new Batch(new PlaneGeometry(2, 2), material, 1);
  readonly mesh = this.batch.mesh;

  list(
    celestials: readonly Celestial[],
    sky: readonly Vector3[],
    home: number,
    sun: Vector3,
    camera: SpaceCamera,
  ): void {
    const farthestFirst = sky
      .map((place, nth) => ({ nth, place, metres: place.distanceTo(camera.position) }))
      .sort((a, b) => b.metres - a.metres);
    for (const { nth, place, metres } of farthestFirst) {
      const celestial = celestials[nth];
      if (celestial.kind === "site") continue;
      const least = leastPixels[celestial.kind === "star" ? "star" : "other"] / camera.focalLength;
      const sine = Math.min(Math.max(celestial.radius_metres / metres, least), 0.995);
      const { x, y, z } = place.clone().sub(camera.position).normalize();
      const { colour, surface } = appearanceOf(celestial, nth, nth === home);
      const toSun = sun.clone().sub(place).normalize();
      this.batch.add(x, y, z, sine, colour, surface, toSun.x, toSun.y, toSun.z, nth * 3.7);
    }
    this.batch.commit();
  }
}
