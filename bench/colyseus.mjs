// The peer of `bench bandwidth`: the bytes a second for all that our stream carries, and without targets and strikes.
// A coordinate is patched only when the unit would be a quarter of a tile off, or an eighth at rest, and then only if
// the other will not do.
import { answer, bytesPerTick } from "./colyseus_replay.mjs";

const TICKS_PER_SECOND = 10;
/** Id, type, owner, health, x, y, target, and whether it strikes. */
const NUMBERS_PER_UNIT = 8;
const STEPS_PER_TILE = 256;
const TICKS_UNTIL_AT_REST = 2;

/** @type {(steps: number) => number} */
const wrapped = (steps) => steps % (256 * STEPS_PER_TILE);

/** @type {(withStrikes: boolean) => number} */
function bytesPerSecond(withStrikes) {
  const fields = { type: "uint8", owner: "uint8", health: "uint8", x: "uint16", y: "uint16" };
  /** @type {WeakMap<object, {x: number, y: number, still: number}>} */
  const truths = new WeakMap();
  /** @type {import("./colyseus_units.mjs").Shape["update"]} */
  const update = (unit, numbers, isNew) => {
    const [, type, owner, health, stepsX, stepsY, target, strikes] = Array.from(numbers);
    const [x, y] = [wrapped(stepsX), wrapped(stepsY)];
    if (isNew) Object.assign(unit, { type, owner, x, y });
    unit.health = health;
    const last = truths.get(unit);
    const still = last?.x === x && last.y === y ? last.still + 1 : 0;
    truths.set(unit, { x, y, still });
    const tolerance = STEPS_PER_TILE / (still >= TICKS_UNTIL_AT_REST ? 8 : 4);
    while (Math.hypot(x - unit.x, y - unit.y) > tolerance) {
      if (Math.abs(x - unit.x) > Math.abs(y - unit.y)) unit.x = x;
      else unit.y = y;
    }
    if (!withStrikes) return;
    if (target !== 0 || unit.target) unit.target = target;
    if (strikes) unit.strikes = ((unit.strikes ?? 0) + 1) % 256;
  };
  const all = withStrikes ? { ...fields, target: "number", strikes: "uint8" } : fields;
  return TICKS_PER_SECOND * bytesPerTick(all, NUMBERS_PER_UNIT, update);
}

answer(bytesPerSecond(true), bytesPerSecond(false));
