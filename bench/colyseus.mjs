// The peer of `bench bandwidth`: replays one client's views into @colyseus/schema, a patch a tick, and replaces the
// file with the bytes a second for two states. Ids are short, and each field is the narrowest that holds its values.
import { readFileSync, writeFileSync } from "node:fs";
import { Decoder, Encoder, schema } from "@colyseus/schema";

const TICKS_PER_SECOND = 10;
const NUMBERS_PER_UNIT = 10;
const STEPS_PER_TILE = 256;
Encoder.BUFFER_SIZE = 4 << 20;

const common = { type: "uint8", owner: "uint8", health: "uint8", x: "uint16", y: "uint16" };
const orders = { order: "uint8", goalX: "uint16", goalY: "uint16", subject: "number" };

/** A room's state patch has a byte of its own in front, and then the WebSocket header. */
const framed = (bytes) => bytes + 1 + (bytes + 1 < 126 ? 2 : bytes + 1 < 65536 ? 4 : 10);
const wrapped = (steps) => steps % (256 * STEPS_PER_TILE);

function bytesPerSecond(views, fields, update) {
  const Unit = schema(fields);
  const State = schema({ units: { map: Unit } });
  const state = new State();
  const encoder = new Encoder(state);
  const decoder = new Decoder(new State());
  let total = 0;
  views.forEach((numbers, tick) => {
    const present = new Set();
    for (let at = 0; at + NUMBERS_PER_UNIT <= numbers.length; at += NUMBERS_PER_UNIT) {
      const [id, type, owner, health, x, y, ...order] = numbers.slice(at, at + NUMBERS_PER_UNIT);
      const key = id.toString(36);
      present.add(key);
      if (!state.units.has(key)) state.units.set(key, new Unit({ type, owner, x: wrapped(x), y: wrapped(y) }));
      const unit = state.units.get(key);
      unit.health = health;
      update(unit, x, y, order);
    }
    for (const key of [...state.units.keys()]) if (!present.has(key)) state.units.delete(key);
    const patch = encoder.encode();
    decoder.decode(patch);
    encoder.discardChanges();
    if (decoder.state.units.size !== present.size) throw new Error("the peer's client lost track of its units");
    // The first is the whole state, which our own figure leaves out too.
    if (tick > 0) total += framed(patch.length);
  });
  return (total / (views.length - 1)) * TICKS_PER_SECOND;
}

const file = process.argv[2];
const views = readFileSync(file, "utf8").split("\n").slice(0, -1).map((line) => line.trim().split(" ").map(Number));
const withPositions = bytesPerSecond(views, common, (unit, x, y) => {
  unit.x = wrapped(x);
  unit.y = wrapped(y);
});
const ordersOnly = bytesPerSecond(views, { ...common, ...orders }, (unit, _x, _y, [order, goalX, goalY, subject]) => {
  unit.order = order;
  unit.subject = subject;
  // A follower's goal trails its leader on every tick, and is no part of the order.
  if (subject !== 0) return;
  unit.goalX = wrapped(goalX);
  unit.goalY = wrapped(goalY);
});
writeFileSync(file, `${withPositions} ${ordersOnly}`);
