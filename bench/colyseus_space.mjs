// The peer of `bench stream`: replays one camera's view into @colyseus/schema, and replaces the file with its bytes a
// second. Each body's position and facing come rounded to the pixel that ours is held to, so only what shows is sent.
// The first figure patches on every tick; the second also slows each body to its slice's rate, and so shows it late.
import { readFileSync, writeFileSync } from "node:fs";
import { Decoder, Encoder, schema } from "@colyseus/schema";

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
Encoder.BUFFER_SIZE = 4 << 20;

const framed = (bytes) => bytes + 1 + (bytes + 1 < 126 ? 2 : bytes + 1 < 65536 ? 4 : 10);

function bytesPerSecond(views, atSliceRates) {
  const Body = schema(FIELDS);
  const State = schema({ bodies: { map: Body } });
  const state = new State();
  const encoder = new Encoder(state);
  const decoder = new Decoder(new State());
  let total = 0;
  views.forEach((numbers, tick) => {
    const present = new Set();
    for (let at = 0; at + NAMES.length + 2 <= numbers.length; at += NAMES.length + 2) {
      const [id, interval] = [numbers[at], numbers[at + 1]];
      const key = id.toString(36);
      present.add(key);
      if (!state.bodies.has(key)) state.bodies.set(key, new Body());
      else if (atSliceRates && (tick + id) % interval !== 0) continue;
      const body = state.bodies.get(key);
      NAMES.forEach((name, nth) => {
        body[name] = numbers[at + 2 + nth];
      });
    }
    for (const key of [...state.bodies.keys()]) if (!present.has(key)) state.bodies.delete(key);
    const patch = encoder.encode();
    decoder.decode(patch);
    encoder.discardChanges();
    if (decoder.state.bodies.size !== present.size) throw new Error("the peer's client lost track of its bodies");
    // The first is the whole state, which our own figure leaves out too.
    if (tick > 0) total += framed(patch.length);
  });
  return (total / (views.length - 1)) * TICKS_PER_SECOND;
}

const file = process.argv[2];
const lines = readFileSync(file, "utf8").split("\n").slice(0, -1);
const views = lines.map((line) => line.trim().split(" ").map(Number));
writeFileSync(file, `${bytesPerSecond(views, false)} ${bytesPerSecond(views, true)}`);
