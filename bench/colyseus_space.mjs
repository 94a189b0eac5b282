// The peer of `bench stream`. Each body's position and facing come rounded to the pixel that ours is held to.
// The first figure patches on every tick; the second also slows each body to its slice's rate, and so shows it late.
import { answer, bytesPerTick } from "./colyseus_replay.mjs";

const TICKS_PER_SECOND = 30;
const FIELDS = {
  shape: "uint8",
  owner: "uint8",
  health: "uint8",
  scale: "uint8",
  x: "number",
  y: "number",
  z: "number",
  qx: "int8",
  qy: "int8",
  qz: "int8",
};
const NAMES = Object.keys(FIELDS);

const bytesPerSecond = (atSliceRates) =>
  TICKS_PER_SECOND *
  bytesPerTick(FIELDS, NAMES.length + 2, (body, [id, interval, ...values], isNew, tick) => {
    if (!isNew && atSliceRates && (tick + id) % interval !== 0) return;
    NAMES.forEach((name, nth) => {
      body[name] = values[nth];
    });
  });

answer(bytesPerSecond(false), bytesPerSecond(true));
