// Reads the packed bodies of a world in space. Lengths are metres from the followed body, along the world's axes.
import { Quaternion, Vector3 } from "three";
import type { Offset } from "../audio/offset";

const bytesEach = 96;
const flag = { beaming: 1, destroyed: 2, hidden: 4 };

export interface Body {
  /** "0" for what is too brief to have one. */
  id: string;
  /** Stays the same while it is in view. */
  handle: number;
  position: Vector3;
  /** Relative to the followed body. */
  velocity: Vector3;
  /** Its nose is +x, its left +y and its top +z. */
  facing: Quaternion;
  /** In radians a second. */
  spin: Vector3;
  radius: number;
  owner: number;
  shape: string;
  /** In percent. */
  health: number;
  variant: number;
  beaming: boolean;
  /** It is listed this once more. */
  destroyed: boolean;
  hidden: boolean;
}

export function readBodies(packed: ArrayBuffer, names: readonly string[]): Body[] {
  const bytes = new DataView(packed);
  const single = (at: number) => bytes.getFloat32(at, true);
  const double = (at: number) => bytes.getFloat64(at, true);
  const triple = (at: number) => new Vector3(single(at), single(at + 4), single(at + 8));
  const bodies: Body[] = [];
  for (let at = 0; at < packed.byteLength; at += bytesEach) {
    const flags = bytes.getUint8(at + 88);
    bodies.push({
      id: String(bytes.getBigUint64(at, true)),
      position: new Vector3(double(at + 8), double(at + 16), double(at + 24)),
      velocity: triple(at + 32),
      facing: new Quaternion(single(at + 48), single(at + 52), single(at + 56), single(at + 44)).normalize(),
      spin: triple(at + 60),
      radius: single(at + 72),
      owner: bytes.getUint32(at + 76, true),
      handle: bytes.getUint32(at + 80, true),
      shape: names[bytes.getUint16(at + 84, true)],
      health: bytes.getUint8(at + 86),
      variant: bytes.getUint8(at + 87),
      beaming: (flags & flag.beaming) !== 0,
      destroyed: (flags & flag.destroyed) !== 0,
      hidden: (flags & flag.hidden) !== 0,
    });
  }
  return bodies;
}

const turn = new Quaternion();
const scratch = new Vector3();

/** Moves and turns it as if nothing acted on it. */
export function extrapolate(body: Body, seconds: number): void {
  body.position.addScaledVector(body.velocity, seconds);
  const rate = body.spin.length();
  if (rate > 0)
    body.facing.premultiply(turn.setFromAxisAngle(scratch.copy(body.spin).divideScalar(rate), rate * seconds));
}

/** A vector of the world, along the axes of something with that facing. */
export function toLocal(facing: Quaternion, vector: Vector3): Offset {
  const { x, y, z } = scratch.copy(vector).applyQuaternion(turn.copy(facing).conjugate());
  return { forward: x, right: -y, up: z };
}

/** Where to point so that a shot at this speed meets it. Undefined if it outruns the shot. */
export function leadOf(
  { position, velocity }: Pick<Body, "position" | "velocity">,
  speed: number,
): Vector3 | undefined {
  const [excess, along] = [speed ** 2 - velocity.lengthSq(), position.dot(velocity)];
  if (excess <= 0) return undefined;
  const seconds = (along + Math.sqrt(along ** 2 + excess * position.lengthSq())) / excess;
  return position.clone().addScaledVector(velocity, seconds);
}
