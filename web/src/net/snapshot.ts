// Reads the entities of a world on a tile map.
import { offsetsOf, openEntities, type RecordLayout } from "./entity_buffer";
import { stepsPerTile } from "./messages";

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
  /** Only the owner is shown this, and the activity. */
  idle: boolean;
  /** These four mean what the game's `Look` says. Only the owner is shown the details. */
  variant: number;
  progress: number;
  banner: number;
  details: readonly number[];
}

// Every build has these. They are read in one object literal, which is several times as fast as a loop over fields.
const commonFields = [
  "id",
  "target",
  "x",
  "y",
  "flags",
  "owner",
  "kind",
  "activity",
  "radius",
  "health",
  "most_health",
  "veiled",
  "idle",
  "variant",
  "progress",
  "banner",
  "details",
] as const;

interface OtherField {
  key: string;
  word: number;
  convert(value: number): unknown;
}

/** Any further attribute of the build becomes a property of that name, in camel case. */
function otherFields({ fields }: RecordLayout, names: readonly string[]): OtherField[] {
  const converters: Record<string, OtherField["convert"]> = {
    flag: (value) => value !== 0,
    length: (value) => value / stepsPerTile,
    name: (value) => names[value],
  };
  return Object.entries(fields)
    .filter(([name]) => !(commonFields as readonly string[]).includes(name))
    .map(([name, { type, offset }]) => ({
      key: name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
      word: offset / 4,
      convert: converters[type] ?? Number,
    }));
}

export function readSightings(packed: ArrayBuffer, names: readonly string[]): Sighting[] {
  const buffer = openEntities(packed);
  if (!buffer) return [];
  const { words, ids } = buffer;
  const { entity, flags: flag } = buffer.layout;
  const word = offsetsOf(entity, commonFields, 4);
  const detailCount = entity.fields.details.bytes / 4;
  const others = otherFields(entity, names);
  const sightings: Sighting[] = [];
  for (let at = 0; at < words.length; at += entity.bytes / 4) {
    const flags = words[at + word.flags];
    const details = new Array<number>(detailCount);
    for (let nth = 0; nth < detailCount; nth++) details[nth] = words[at + word.details + nth];
    const sighting: Sighting & Record<string, unknown> = {
      id: ids[(at + word.id) / 2],
      target: ids[(at + word.target) / 2],
      x: words[at + word.x] / stepsPerTile,
      y: words[at + word.y] / stepsPerTile,
      owner: words[at + word.owner],
      kind: names[words[at + word.kind]],
      activity: names[words[at + word.activity]],
      radius: words[at + word.radius] / stepsPerTile,
      health: words[at + word.health],
      mostHealth: words[at + word.most_health],
      inSight: (flags & flag.in_sight) !== 0,
      moved: (flags & flag.moved) !== 0,
      striking: (flags & flag.striking) !== 0,
      dying: (flags & flag.dying) !== 0,
      veiled: words[at + word.veiled] !== 0,
      idle: words[at + word.idle] !== 0,
      variant: words[at + word.variant],
      progress: words[at + word.progress],
      banner: words[at + word.banner],
      details,
    };
    for (const other of others) sighting[other.key] = other.convert(words[at + other.word]);
    sightings.push(sighting);
  }
  return sightings;
}

export function ownersInSight(packed: ArrayBuffer): Set<number> {
  const owners = new Set<number>();
  const buffer = openEntities(packed);
  if (!buffer) return owners;
  const { words, layout } = buffer;
  const { flags, owner } = offsetsOf(layout.entity, ["flags", "owner"], 4);
  for (let at = 0; at < words.length; at += layout.entity.bytes / 4) {
    if (words[at + flags] & layout.flags.in_sight) owners.add(words[at + owner]);
  }
  return owners;
}
