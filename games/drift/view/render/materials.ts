// The two materials of everything near: lit solids, and glows that add their light.
import { AdditiveBlending, BufferAttribute, BufferGeometry, DoubleSide, ShaderMaterial, Vector3 } from "three";

export const lighting = {
  toSun: { value: new Vector3(1, 0, 0) },
  /** The angle of one pixel. Nothing that glows is drawn thinner. */
  pixel: { value: 0.001 },
};

/** place: position and radius. tint: livery and the flash of a hit. pose: facing. paint: colour and finish. */
export const solidMaterial = new ShaderMaterial({
  uniforms: lighting,
  vertexShader: `
    attribute vec4 place, tint, pose, paint;
    varying vec3 vNormal, vFromEye, vPlate;
    varying vec4 vPaint;
    varying float vFlash;
    vec3 turned(vec3 v) { return v + 2.0 * cross(pose.xyz, cross(pose.xyz, v) + pose.w * v); }
    void main() {
      vFromEye = place.xyz + turned(position) * place.w;
      vNormal = turned(normal);
      vPlate = position * vec3(0.7, 1.0, 1.0) * 3.0 * pow(place.w, 0.33) + 0.437;
      vPaint = vec4(mod(paint.a, 2.0) > 0.5 ? paint.rgb * tint.rgb : paint.rgb, floor(paint.a / 2.0));
      vFlash = tint.a;
      gl_Position = projectionMatrix * viewMatrix * vec4(vFromEye, 1.0);
    }`,
  fragmentShader: `
    uniform vec3 toSun;
    varying vec3 vNormal, vFromEye, vPlate;
    varying vec4 vPaint;
    varying float vFlash;
    void main() {
      vec3 normal = normalize(vNormal), toEye = -normalize(vFromEye);
      float metal = step(vPaint.a, 0.5), lamp = step(1.5, vPaint.a);
      float plate = fract(sin(dot(floor(vPlate), vec3(12.99, 78.23, 37.72))) * 437.585);
      vec3 colour = vPaint.rgb * (1.0 - metal * 0.2 * plate);
      float facing = max(dot(normal, toEye), 0.0);
      vec3 light = vec3(0.92, 0.83, 0.68) * max(dot(normal, toSun), 0.0) + vec3(0.19, 0.21, 0.27)
        + vec3(0.27, 0.3, 0.36) * facing * (1.0 - max(dot(normal, toSun), 0.0)) + vec3(0.06, 0.08, 0.12) * normal.z;
      float glint = metal * 0.3 * plate * pow(max(dot(normal, normalize(toSun + toEye)), 0.0), 24.0);
      gl_FragColor = vec4(mix(colour * light + glint, vPaint.rgb, lamp) + vFlash * vec3(1.0, 0.6, 0.3), 1.0);
    }`,
});

/** A soft line with round ends. place: one end and the half width. tint: colour and strength. pose: to the other end. */
export const glowMaterial = new ShaderMaterial({
  uniforms: lighting,
  blending: AdditiveBlending,
  transparent: true,
  depthWrite: false,
  side: DoubleSide,
  vertexShader: `
    uniform float pixel;
    attribute vec4 place, tint, pose;
    varying vec3 vEdge;
    varying vec4 vTint;
    void main() {
      vec3 start = mat3(viewMatrix) * place.xyz, span = mat3(viewMatrix) * pose.xyz;
      vec3 point = start + span * position.z;
      vec3 side = normalize(cross(span + vec3(1e-4, 2e-4, 0.0), normalize(start)));
      float width = max(place.w * (1.0 - pose.w * position.z), 1.8 * pixel * length(point));
      point += (side * position.x + cross(normalize(point), side) * position.y) * width;
      // Divided again for each pixel, or a tapered line would bend at its diagonal.
      vEdge = vec3(position.xy, 1.0) * width;
      vTint = vec4(tint.rgb, tint.a * (1.0 - pose.w * position.z));
      gl_Position = projectionMatrix * vec4(point, 1.0);
    }`,
  fragmentShader: `
    varying vec3 vEdge;
    varying vec4 vTint;
    void main() {
      float core = max(1.0 - length(vEdge.xy) / vEdge.z, 0.0);
      gl_FragColor = vec4((vTint.rgb * core * core * 1.6 + pow(core, 5.0) * 0.8) * vTint.a, 1.0);
    }`,
});

/** Four rungs: x is across, y is outward at the two caps, and z is the way along. */
export function glowShape(): BufferGeometry {
  const rungs = [
    [-1, 0],
    [0, 0],
    [0, 1],
    [1, 1],
  ];
  const corners = rungs.flatMap(([cap, along]) => [-1, cap, along, 1, cap, along]);
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(new Float32Array(corners), 3))
    .setIndex([0, 2, 4].flatMap((at) => [at, at + 1, at + 2, at + 2, at + 1, at + 3]));
}
