// Replays one client's views into @colyseus/schema, a patch a tick. Ids are short. The views come in the file that the
// command line names, a line of numbers for each tick, and the figures replace them.
import { readFileSync, writeFileSync } from "node:fs";
import { Decoder, Encoder, schema } from "@colyseus/schema";

Encoder.BUFFER_SIZE = 4 << 20;

const file = process.argv[2];
const lines = readFileSync(file, "utf8").split("\n").slice(0, -1);
const views = lines.map((line) => line.trim().split(" ").map(Number));

/** A room's state patch has a byte of its own in front, and then the WebSocket header. */
const framed = (bytes) => bytes + 1 + (bytes + 1 < 126 ? 2 : bytes + 1 < 65536 ? 4 : 10);

/** Each entity is `width` numbers, its id first. `update(entity, numbers, isNew, tick)` sets its fields. */
export function bytesPerTick(fields, width, update) {
  const Entity = schema(fields);
  const State = schema({ entities: { map: Entity } });
  const state = new State();
  const encoder = new Encoder(state);
  const decoder = new Decoder(new State());
  let total = 0;
  views.forEach((numbers, tick) => {
    const present = new Set();
    for (let at = 0; at + width <= numbers.length; at += width) {
      const key = numbers[at].toString(36);
      present.add(key);
      const isNew = !state.entities.has(key);
      if (isNew) state.entities.set(key, new Entity());
      update(state.entities.get(key), numbers.slice(at, at + width), isNew, tick);
    }
    for (const key of [...state.entities.keys()]) if (!present.has(key)) state.entities.delete(key);
    const patch = encoder.encode();
    decoder.decode(patch);
    encoder.discardChanges();
    if (decoder.state.entities.size !== present.size) throw new Error("the peer's client lost track of its entities");
    // The first is the whole state, which our own figure leaves out too.
    if (tick > 0) total += framed(patch.length);
  });
  return total / (views.length - 1);
}

export const answer = (...figures) => writeFileSync(file, figures.join(" "));
