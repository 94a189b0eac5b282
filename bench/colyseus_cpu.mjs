// The peer of `bench client-cpu`: the seconds that encoding every client's patches takes, with positions and with
// orders only. Each client has its own state, which stays in the cache. Finding its view, setting the fields, the first
// whole state and ticks with no change all cost nothing.
import { readFileSync, writeFileSync } from "node:fs";
import { Encoder, schema } from "@colyseus/schema";
import { NUMBERS_PER_UNIT, ordersOnly, withPositions } from "./colyseus_units.mjs";

Encoder.BUFFER_SIZE = 1 << 20;

// A record is a tick, then a unit that changed on it.
const WIDTH = 1 + NUMBERS_PER_UNIT;
const END_OF_VIEW = -1;
const GONE = -1;

const file = process.argv[2];
const records = new Int32Array(new Uint8Array(readFileSync(file)).buffer);

/** @type {Int32Array[]} */
const views = [];
for (let first = 0, at = 0; at < records.length; at += WIDTH) {
  if (records[at] !== END_OF_VIEW) continue;
  views.push(records.subarray(first, at));
  first = at + WIDTH;
}

/** @type {(shape: import("./colyseus_units.mjs").Shape) => number} */
function encodingSeconds({ fields, update }) {
  const Unit = schema(fields);
  const State = schema({ units: { map: Unit } });

  /** @type {(view: Int32Array) => number} */
  function replay(view) {
    const state = new State();
    const encoder = new Encoder(state);
    let ms = 0;
    for (let at = 0; at < view.length; at += WIDTH) {
      const numbers = view.subarray(at + 1, at + WIDTH);
      const key = numbers[0].toString(36);
      if (numbers[1] === GONE) {
        state.units.delete(key);
      } else {
        const isNew = !state.units.has(key);
        if (isNew) state.units.set(key, new Unit());
        update(state.units.get(key), numbers, isNew);
      }
      if (view[at + WIDTH] === view[at] || !encoder.hasChanges) continue;
      const start = performance.now();
      encoder.encode();
      encoder.discardChanges();
      if (view[at] > 0) ms += performance.now() - start;
    }
    return ms;
  }

  // The first player is active, so this has the encoder compiled before the clock starts.
  replay(views[0]);
  return views.reduce((ms, view) => ms + replay(view), 0) / 1000;
}

writeFileSync(file, `${encodingSeconds(withPositions)} ${encodingSeconds(ordersOnly)}`);
