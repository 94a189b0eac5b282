// One tick's entities as they pass from the worker to the page. The buffer carries the layout of the WebAssembly module
// that wrote it, so a page also reads the entities of an older build, which plays an old replay.

/** As src/client/capi/entity_layout.h describes it. */
export interface Layout {
  entity: RecordLayout;
  motion: RecordLayout;
  flags: Record<string, number>;
  stepsPerMetre: number;
}

export interface RecordLayout {
  bytes: number;
  fields: Record<string, { type: string; offset: number; bytes: number }>;
}

export interface EntityBuffer {
  layout: Layout;
  /** The entities, as 32-bit words and as ids. */
  words: Int32Array;
  ids: BigUint64Array;
  /** In space, one record for each entity. */
  motions: DataView;
}

// The sizes of the entities and of the motions. Then come those two arrays, and last the layout's JSON.
const headerBytes = 8;
const decoder = new TextDecoder();

export function packEntities(entities: Uint8Array, motions: Uint8Array, layoutJson: Uint8Array): ArrayBuffer {
  const packed = new Uint8Array(headerBytes + entities.length + motions.length + layoutJson.length);
  new Uint32Array(packed.buffer, 0, 2).set([entities.length, motions.length]);
  packed.set(entities, headerBytes);
  packed.set(motions, headerBytes + entities.length);
  packed.set(layoutJson, headerBytes + entities.length + motions.length);
  return packed.buffer;
}

/** Copies nothing. Undefined for an empty buffer. */
export function openEntities(packed: ArrayBuffer): EntityBuffer | undefined {
  if (packed.byteLength === 0) return undefined;
  const [entityBytes, motionBytes] = new Uint32Array(packed, 0, 2);
  return {
    layout: JSON.parse(decoder.decode(new Uint8Array(packed, headerBytes + entityBytes + motionBytes))),
    words: new Int32Array(packed, headerBytes, entityBytes / 4),
    ids: new BigUint64Array(packed, headerBytes, entityBytes / 8),
    motions: new DataView(packed, headerBytes + entityBytes, motionBytes),
  };
}

/** Where each named field is in a record, in units of that many bytes. */
export function offsetsOf<Name extends string>(
  record: RecordLayout,
  names: readonly Name[],
  unitBytes: number,
): Record<Name, number> {
  const offsetOf = (name: Name): number => {
    const field = record.fields[name];
    if (!field) throw new Error(`the WebAssembly client's entities have no field "${name}"`);
    return field.offset / unitBytes;
  };
  return Object.fromEntries(names.map((name) => [name, offsetOf(name)])) as Record<Name, number>;
}
