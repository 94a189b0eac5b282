// Reads the packed bodies of a world in space. Lengths are metres from the followed body, along the world's axes.
import { Quaternion, Vector3 } from "three";
import type { Offset } from "../audio/offset";
import { offsetsOf, openEntities } from "../net/entity_buffer";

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
  const buffer = openEntities(packed);
  if (!buffer) return [];
  const { layout, words, ids, motions } = buffer;
  const word = offsetsOf(layout.entity, ["id", "flags", "radius", "owner", "kind", "health", "variant", "veiled"], 4);
  const byte = offsetsOf(layout.motion, ["at", "velocity", "facing", "spin", "handle"], 1);
  const single = (at: number): number => motions.getFloat32(at, true);
  const double = (at: number): number => motions.getFloat64(at, true);
  const triple = (at: number): Vector3 => new Vector3(single(at), single(at + 4), single(at + 8));
  const bodies: Body[] = [];
  for (let nth = 0; nth < motions.byteLength / layout.motion.bytes; nth++) {
    const entity = (nth * layout.entity.bytes) / 4;
    const motion = nth * layout.motion.bytes;
    const at = motion + byte.at;
    const facing = motion + byte.facing;
    const flags = words[entity + word.flags];
    bodies.push({
      id: String(ids[(entity + word.id) / 2]),
      position: new Vector3(double(at), double(at + 8), double(at + 16)),
      velocity: triple(motion + byte.velocity),
      facing: new Quaternion(single(facing + 4), single(facing + 8), single(facing + 12), single(facing)).normalize(),
      spin: triple(motion + byte.spin),
      radius: words[entity + word.radius] / layout.stepsPerMetre,
      owner: words[entity + word.owner],
      handle: motions.getUint32(motion + byte.handle, true),
      shape: names[words[entity + word.kind]],
      health: words[entity + word.health],
      variant: words[entity + word.variant],
      beaming: (flags & layout.flags.striking) !== 0,
      destroyed: (flags & layout.flags.dying) !== 0,
      hidden: words[entity + word.veiled] !== 0,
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
