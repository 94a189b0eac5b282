// Plays a model's animations once, at load, and keeps every vertex of every frame. A thousand copies in a thousand
// poses then cost one draw call for each material, whether the model moves by bones, morphs or nodes.
import {
  type AnimationClip,
  AnimationMixer,
  BufferAttribute,
  BufferGeometry,
  Color,
  LoopOnce,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  type Texture,
  Vector3,
} from "three";
import { type Motion, motions } from "./manifest";

export const mostVertices = 50_000;
const mostParts = 64;
/** Of the texture that the frames are kept in. */
export const rowTexels = 2048;
const mostTexels = rowTexels * 1024;
const [framesPerSecond, mostFramesEach] = [20, 32];

export interface Part {
  shape: BufferGeometry;
  texture?: Texture;
  /** It takes its owner's colour. */
  team: boolean;
}

export interface FrameRange {
  first: number;
  /** From the clip's start to its end, both included. */
  frames: number;
  ms: number;
}

export interface BakedModel {
  parts: Part[];
  vertices: number;
  /** Frame after frame of x, y, z and a packed normal. The first is the model at rest. */
  texels: Float32Array;
  ranges: Partial<Record<Motion, FrameRange>>;
  height: number;
}

function partOf(mesh: Mesh, firstVertex: number): Part {
  const { color, map, name } = mesh.material as MeshStandardMaterial;
  const { position, uv, color: tints } = mesh.geometry.attributes;
  const paints = new Float32Array(position.count * 3);
  const paint = new Color();
  for (let at = 0; at < position.count; ++at) {
    (tints ? paint.fromBufferAttribute(tints, at).multiply(color) : paint.copy(color))
      .convertLinearToSRGB()
      .toArray(paints, at * 3);
  }
  const numbers = Float32Array.from({ length: position.count }, (_, at) => firstVertex + at);
  const shape = new BufferGeometry()
    .setIndex(mesh.geometry.index)
    .setAttribute("position", new BufferAttribute(new Float32Array(position.count * 3), 3))
    .setAttribute("uv", uv ?? new BufferAttribute(new Float32Array(position.count * 2), 2))
    .setAttribute("paint", new BufferAttribute(paints, 3))
    .setAttribute("vertex", new BufferAttribute(numbers, 1));
  return { shape, texture: map ?? undefined, team: /^team/i.test(name) };
}

/** Throws if the model is empty or over a limit. */
export function bake(scene: Object3D, clips: Partial<Record<Motion, AnimationClip>> = {}): BakedModel {
  const meshes: Mesh[] = [];
  scene.traverse((node) => node instanceof Mesh && node.geometry.attributes.position && meshes.push(node));
  if (meshes.length > mostParts) throw new Error(`it has ${meshes.length} meshes, over the limit of ${mostParts}`);
  const vertices = meshes.reduce((sum, mesh) => sum + mesh.geometry.attributes.position.count, 0);
  if (vertices === 0) throw new Error("it has no triangles");
  if (vertices > mostVertices) throw new Error(`it has ${vertices} vertices, over the limit of ${mostVertices}`);
  let firstVertex = 0;
  const parts = meshes.map((mesh) => {
    const part = partOf(mesh, firstVertex);
    firstVertex += mesh.geometry.attributes.position.count;
    return part;
  });

  const ranges: BakedModel["ranges"] = {};
  const allowance = Math.min(mostFramesEach, Math.floor((mostTexels / vertices - 1) / motions.length));
  let frameCount = 1;
  for (const motion of motions) {
    const seconds = clips[motion]?.duration;
    if (seconds === undefined) continue;
    const frames = Math.max(Math.min(Math.ceil(seconds * framesPerSecond) + 1, allowance), 2);
    ranges[motion] = { first: frameCount, frames, ms: Math.max(seconds * 1000, 1) };
    frameCount += frames;
  }

  const texels = new Float32Array(Math.ceil((frameCount * vertices) / rowTexels) * rowTexels * 4);
  const point = new Vector3();
  let written = 0;
  const keepFrame = () => {
    scene.updateMatrixWorld(true);
    for (const [nth, mesh] of meshes.entries()) {
      const { shape } = parts[nth];
      const { position } = shape.attributes;
      for (let at = 0; at < position.count; ++at) {
        mesh.getVertexPosition(at, point).applyMatrix4(mesh.matrixWorld);
        position.setXYZ(at, point.x, point.y, point.z);
      }
      shape.computeVertexNormals();
      const byte = (at: number, axis: number) => Math.round(shape.attributes.normal.getComponent(at, axis) * 127) + 127;
      for (let at = 0; at < position.count; ++at, written += 4) {
        point.fromBufferAttribute(position, at).toArray(texels, written);
        texels[written + 3] = byte(at, 0) | (byte(at, 1) << 8) | (byte(at, 2) << 16);
      }
    }
  };
  keepFrame();
  const mixer = new AnimationMixer(scene);
  for (const motion of motions) {
    const [clip, range] = [clips[motion], ranges[motion]];
    if (!clip || !range) continue;
    const action = mixer.clipAction(clip).setLoop(LoopOnce, 1);
    action.clampWhenFinished = true;
    for (let frame = 0; frame < range.frames; ++frame) {
      action.reset().play();
      mixer.update((clip.duration * frame) / (range.frames - 1));
      keepFrame();
    }
    action.stop();
  }
  if (!texels.every(Number.isFinite)) throw new Error("some of its positions are not numbers");
  let height = 0;
  for (let at = 0; at < vertices; ++at) height = Math.max(height, texels[at * 4 + 1]);
  return { parts, vertices, texels, ranges, height };
}
