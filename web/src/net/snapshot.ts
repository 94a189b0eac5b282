// Reads the packed entities of src/client/view/snapshot.h.
import { stepsPerTile } from "./messages";

const wordsEach = 22;
const flag = { inSight: 1, moved: 2, striking: 4, dying: 16, veiled: 32 };

/** Lengths are in tiles. */
export interface Sighting {
  id: bigint;
  target: bigint;
  x: number;
  y: number;
  owner: number;
  kind: string;
  activity: string;
  radius: number;
  health: number;
  mostHealth: number;
  inSight: boolean;
  moved: boolean;
  striking: boolean;
  dying: boolean;
  veiled: boolean;
  /** These four mean what the game's `Look` says. Only the owner is shown the details. */
  variant: number;
  progress: number;
  banner: number;
  details: readonly number[];
}

export function readSightings(packed: ArrayBuffer, names: readonly string[]): Sighting[] {
  const words = new Int32Array(packed);
  const ids = new BigUint64Array(packed);
  const sightings: Sighting[] = [];
  for (let at = 0; at < words.length; at += wordsEach) {
    const flags = words[at + 12];
    sightings.push({
      id: ids[at / 2],
      target: ids[at / 2 + 1],
      x: words[at + 4] / stepsPerTile,
      y: words[at + 5] / stepsPerTile,
      owner: words[at + 6],
      kind: names[words[at + 7]],
      activity: names[words[at + 8]],
      radius: words[at + 9] / stepsPerTile,
      health: words[at + 10],
      mostHealth: words[at + 11],
      inSight: (flags & flag.inSight) !== 0,
      moved: (flags & flag.moved) !== 0,
      striking: (flags & flag.striking) !== 0,
      dying: (flags & flag.dying) !== 0,
      veiled: (flags & flag.veiled) !== 0,
      variant: words[at + 13],
      progress: words[at + 14],
      banner: words[at + 15],
      details: [words[at + 16], words[at + 17], words[at + 18], words[at + 19], words[at + 20], words[at + 21]],
    });
  }
  return sightings;
}

export function ownersInSight(packed: ArrayBuffer): Set<number> {
  const words = new Int32Array(packed);
  const owners = new Set<number>();
  for (let at = 0; at < words.length; at += wordsEach) if (words[at + 12] & flag.inSight) owners.add(words[at + 6]);
  return owners;
}
