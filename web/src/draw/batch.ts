// Any number of copies of one shape in one draw call, listed afresh on each frame.
import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Mesh,
} from "three";
import type { Colour } from "./colours";

/** Each copy gives its shader three vec4s by these names. */
const attributes = ["place", "tint", "pose"];
const floatsEach = 4 * attributes.length;

export class Batch {
  readonly mesh: Mesh<InstancedBufferGeometry>;
  private buffer = new InstancedInterleavedBuffer(new Float32Array(0), floatsEach);
  private count = 0;
  private twin?: { mesh: Mesh; mostCopies: number };

  constructor(
    private readonly shape: BufferGeometry,
    material: Material,
    renderOrder: number,
  ) {
    this.mesh = new Mesh(new InstancedBufferGeometry(), material);
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = renderOrder;
  }

  /** Draws the same copies once more in another material, unless there are over `mostCopies`. */
  drawAgain(material: Material, renderOrder: number, mostCopies: number): this {
    const mesh = Object.assign(new Mesh(this.mesh.geometry, material), { frustumCulled: false, renderOrder });
    this.twin = { mesh, mostCopies };
    this.mesh.add(mesh);
    return this;
  }

  /** `place` is a point of the scene and one more number, `tint` a colour and one more, and `pose` four more. */
  add(x: number, y: number, z: number, w: number, colour: Colour, alpha: number, a = 0, b = 0, c = 0, d = 0): void {
    if (this.count === this.buffer.count) this.grow();
    this.buffer.array.set([x, y, z, w, colour[0], colour[1], colour[2], alpha, a, b, c, d], this.count++ * floatsEach);
  }

  /** Hands over what was added, and starts the next list. */
  commit(): void {
    this.mesh.geometry.instanceCount = this.count;
    this.mesh.visible = this.count > 0;
    if (this.twin) {
      this.twin.mesh.geometry = this.mesh.geometry;
      this.twin.mesh.visible = this.count <= this.twin.mostCopies;
    }
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, this.count * floatsEach);
    this.buffer.needsUpdate = true;
    this.count = 0;
  }

  private grow(): void {
    const floats = new Float32Array(Math.max(this.count * 2, 256) * floatsEach);
    floats.set(this.buffer.array);
    this.buffer = new InstancedInterleavedBuffer(floats, floatsEach).setUsage(DynamicDrawUsage);
    // A geometry keeps the instance limit that it was first drawn with, so a bigger buffer needs a new one.
    const geometry = new InstancedBufferGeometry().setIndex(this.shape.index);
    for (const [name, attribute] of Object.entries(this.shape.attributes)) geometry.setAttribute(name, attribute);
    for (const [index, name] of attributes.entries()) {
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, index * 4));
    }
    this.mesh.geometry.dispose();
    this.mesh.geometry = geometry;
  }
}
