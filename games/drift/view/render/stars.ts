// The fixed sky: stars, and the band of the galaxy behind them.
import {
  AdditiveBlending,
  BackSide,
  BufferGeometry,
  Float32BufferAttribute,
  Mesh,
  type Object3D,
  Points,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import { chance, clouds, scatter } from "./noise";

const starCount = 7000;
const galacticPole = new Vector3(0.35, 0.45, 0.82).normalize();

const vertexShader = `
  attribute vec4 light;
  varying vec3 vLight;
  void main() {
    vLight = light.rgb;
    gl_PointSize = light.a;
    gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
  }`;

function material(colour: string): ShaderMaterial {
  const fragmentShader = `varying vec3 vLight; void main() { gl_FragColor = vec4(${colour}, 1.0); }`;
  return new ShaderMaterial({ vertexShader, fragmentShader, depthTest: false, depthWrite: false, side: BackSide });
}

function galaxy(): Object3D {
  const dome = new SphereGeometry(1, 128, 64);
  const corners = dome.getAttribute("position");
  const lights: number[] = [];
  for (let nth = 0; nth < corners.count; ++nth) {
    const way = new Vector3().fromBufferAttribute(corners, nth);
    const band = Math.exp(-((way.dot(galacticPole) / 0.24) ** 2)) * clouds(way, 5, 1) ** 2;
    const [warm, cool] = [clouds(way, 1.8, 2) ** 4, clouds(way, 1.5, 3) ** 3];
    lights.push(
      0.008 + 0.2 * band + 0.2 * warm,
      0.012 + 0.18 * band + 0.11 * cool,
      0.03 + 0.26 * band + 0.2 * cool + 0.1 * warm,
      1,
    );
  }
  return new Mesh(dome.setAttribute("light", new Float32BufferAttribute(lights, 4)), material("vLight"));
}

function stars(pixelRatio: number): Object3D {
  const [ways, lights]: number[][] = [[], []];
  for (let nth = 0; nth < starCount; ++nth) {
    const way = scatter(new Vector3(), nth);
    if (nth % 2) way.addScaledVector(galacticPole, -0.8 * way.dot(galacticPole)).normalize();
    const [brightness, warmth] = [0.25 + 1.2 * chance(nth, 3) ** 7, chance(nth, 4)];
    ways.push(way.x, way.y, way.z);
    lights.push(brightness * (0.75 + 0.3 * warmth), brightness * 0.88, brightness * (1.1 - 0.4 * warmth));
    lights.push((2 + 1.6 * brightness) * pixelRatio);
  }
  const field = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(ways, 3))
    .setAttribute("light", new Float32BufferAttribute(lights, 4));
  const round = material("vLight * smoothstep(0.55, 0.1, length(gl_PointCoord - 0.5))");
  return new Points(field, Object.assign(round, { blending: AdditiveBlending, transparent: true }));
}

export function fixedSky(pixelRatio: number): Object3D[] {
  return [galaxy(), stars(pixelRatio)].map((part) => Object.assign(part, { frustumCulled: false }));
}
