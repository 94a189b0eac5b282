// Flat things drawn over the world: shadows and rings on the ground, health bars, and sparks.
import { PlaneGeometry, ShaderMaterial } from "three";
import { Batch } from "./batch";

/** Ground marks go under the figures whatever the slope, so these layers are drawn in a fixed order. */
export const drawOrder = { groundMarks: 1, shadows: 2, figures: 3, sparks: 4, bars: 5 };

function marks(order: number, vertex: string, fragment: string): Batch {
  const shared = "varying vec2 corner; varying vec4 colour; varying vec4 shape;";
  const material = new ShaderMaterial({
    transparent: true,
    depthTest: false,
    depthWrite: false,
    vertexShader: /* glsl */ `${shared}
      attribute vec4 place, tint, pose;
      void main() {
        corner = position.xy;
        colour = tint;
        shape = pose;
        vec4 seen = viewMatrix * vec4(place.xyz, 1.0);
        ${vertex}
        gl_Position = projectionMatrix * seen;
      }`,
    fragmentShader: `${shared} void main() { ${fragment} }`,
  });
  return new Batch(new PlaneGeometry(2, 2), material, order);
}

/**
 * The place's fourth number is a radius. The pose is the share of it that is hollow, the share that is blurred, 1 for a
 * square, and the share of a turn that is left out.
 */
export const groundMarks = () =>
  marks(
    drawOrder.groundMarks,
    "seen += viewMatrix * vec4(corner.x, 0.0, -corner.y, 0.0) * place.w;",
    /* glsl */ `
      float reach = mix(length(corner), max(abs(corner.x), abs(corner.y)), shape.z);
      float blur = max(shape.y, fwidth(reach));
      float cover = (1.0 - smoothstep(1.0 - blur, 1.0, reach)) * smoothstep(shape.x - blur, shape.x, reach + step(shape.x, 0.0));
      if (shape.w > 0.0) cover *= step(shape.w, 0.5 + atan(corner.x, -corner.y) / 6.2832);
      gl_FragColor = vec4(colour.rgb, colour.a * cover);`,
  );

/** The place's fourth number is a radius. The pose is how much softer than usual its edge is, then 1 for a flame. */
export const sparks = () =>
  marks(
    drawOrder.sparks,
    "seen.xy += corner * place.w * vec2(1.0, 1.0 + 0.6 * pose.y);",
    /* glsl */ `
      float reach = length(corner * vec2(1.0 + shape.y * exp(1.8 * corner.y), 1.0));
      gl_FragColor = vec4(colour.rgb, colour.a * (1.0 - smoothstep(0.3 - 0.6 * shape.x, 1.0, reach)));`,
  );

/** The place's fourth number is half the width. The pose is the share that is filled, then how many bars down it sits. */
export const bars = () =>
  marks(
    drawOrder.bars,
    "seen.xy += (corner - vec2(0.0, 2.0 * pose.y)) * vec2(place.w, max(0.06, -seen.z * 0.0018));",
    /* glsl */ `
      bool filled = corner.x * 0.5 + 0.5 < shape.x && abs(corner.y) < 0.7 && abs(corner.x) < 0.98;
      gl_FragColor = filled ? colour : vec4(0.04, 0.05, 0.07, 0.75 * colour.a);`,
  );
