// Art for the tests, made from nothing: a skinned and animated glTF model, an image and a sound.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BoxGeometry } from "three";

/** A column of two bones, in a colour that nothing else on a page has. Its clips bend it each in its own way. */
export function ogreGltf(): string {
  const box = new BoxGeometry(0.9, 2, 0.9, 1, 2, 1).translate(0, 1, 0);
  const { position } = box.attributes;
  const gltf = { buffers: [] as object[], bufferViews: [] as object[], accessors: [] as object[] };
  const accessor = (data: Float32Array | Uint16Array, type: string, width: number, bounds = {}) => {
    const uri = `data:application/octet-stream;base64,${Buffer.from(data.buffer).toString("base64")}`;
    const buffer = gltf.buffers.push({ uri, byteLength: data.byteLength }) - 1;
    const bufferView = gltf.bufferViews.push({ buffer, byteLength: data.byteLength }) - 1;
    const componentType = data instanceof Float32Array ? 5126 : 5123;
    return gltf.accessors.push({ bufferView, componentType, type, count: data.length / width, ...bounds }) - 1;
  };
  const eachVertex = (values: (at: number) => number[]) =>
    Array.from({ length: position.count }, (_, at) => values(at)).flat();
  const bounds = { min: [-0.45, 0, -0.45], max: [0.45, 2, 0.45] };
  const attributes = {
    POSITION: accessor(new Float32Array(position.array), "VEC3", 3, bounds),
    JOINTS_0: accessor(new Uint16Array(eachVertex((at) => [Number(position.getY(at) > 1.5), 0, 0, 0])), "VEC4", 4),
    WEIGHTS_0: accessor(new Float32Array(eachVertex(() => [1, 0, 0, 0])), "VEC4", 4),
  };
  const indices = accessor(new Uint16Array(box.index?.array ?? []), "SCALAR", 1);
  const clip = (name: string, node: number, radians: number[]) => {
    const input = accessor(new Float32Array([0, 0.4, 0.8]), "SCALAR", 1, { min: [0], max: [0.8] });
    const turns = radians.flatMap((angle) => [Math.sin(angle / 2), 0, 0, Math.cos(angle / 2)]);
    const samplers = [{ input, output: accessor(new Float32Array(turns), "VEC4", 4) }];
    return { name, samplers, channels: [{ sampler: 0, target: { node, path: "rotation" } }] };
  };
  const animations = [
    clip("Idle", 2, [0, 0.05, 0]),
    clip("Walk", 2, [-0.2, 0.2, -0.2]),
    clip("Smash", 2, [0, 0.9, 0]),
    clip("Fall", 1, [0, -0.6, -Math.PI / 2]),
  ];
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0, skin: 0 }, { name: "hips", children: [2] }, { name: "chest" }],
    skins: [{ joints: [1, 2] }],
    meshes: [{ primitives: [{ attributes, indices, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 1] } }],
    animations,
    ...gltf,
  });
}

const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="32" height="32"><circle cx="16" cy="16" r="14" fill="#0ff"/></svg>`;

/** A quarter of a second, as 8-bit WAV. */
function thud(): Buffer {
  const samples = Buffer.from(Array.from({ length: 2000 }, (_, at) => 128 + 100 * Math.sin(at / 8)));
  const words = (...values: number[]) => Buffer.from(new Uint32Array(values).buffer);
  const format = words(16, 0x10001, 8000, 8000, 0x80001);
  const parts = ["RIFF", words(2036), "WAVEfmt ", format, "data", words(2000), samples];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** Writes the manifest into `page`/art, with ogre.gltf, disc.svg, thud.wav, and cut.gltf, which is cut short. */
export function writeArt(page: string, manifest: string): void {
  const files = {
    "art.toml": manifest,
    "ogre.gltf": ogreGltf(),
    "cut.gltf": ogreGltf().slice(0, 300),
    "disc.svg": drawing,
    "thud.wav": thud(),
  };
  mkdirSync(join(page, "art"), { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(page, "art", name), bytes);
}
