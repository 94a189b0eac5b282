// The peer of `bench bandwidth`: the bytes a second for two states. Each field is the narrowest that holds its values.
import { answer, bytesPerTick } from "./colyseus_replay.mjs";

const TICKS_PER_SECOND = 10;
const NUMBERS_PER_UNIT = 10;
const STEPS_PER_TILE = 256;

const common = { type: "uint8", owner: "uint8", health: "uint8", x: "uint16", y: "uint16" };
const orders = { order: "uint8", goalX: "uint16", goalY: "uint16", subject: "number" };

const wrapped = (steps) => steps % (256 * STEPS_PER_TILE);

const bytesPerSecond = (fields, update) =>
  TICKS_PER_SECOND *
  bytesPerTick(fields, NUMBERS_PER_UNIT, (unit, [, type, owner, health, x, y, ...order], isNew) => {
    if (isNew) Object.assign(unit, { type, owner, x: wrapped(x), y: wrapped(y) });
    unit.health = health;
    update(unit, x, y, order);
  });

const withPositions = bytesPerSecond(common, (unit, x, y) => {
  unit.x = wrapped(x);
  unit.y = wrapped(y);
});
const ordersOnly = bytesPerSecond({ ...common, ...orders }, (unit, _x, _y, [order, goalX, goalY, subject]) => {
  unit.order = order;
  unit.subject = subject;
  // A follower's goal trails its leader on every tick, and is no part of the order.
  if (subject !== 0) return;
  unit.goalX = wrapped(goalX);
  unit.goalY = wrapped(goalY);
});
answer(withPositions, ordersOnly);
