// Frontier's units in @colyseus/schema, in two ways. Each field is the narrowest that holds its values.

/**
 * @typedef {object} Shape
 * @property {Record<string, string>} fields
 * @property {(unit: Record<string, number>, numbers: ArrayLike<number>, isNew: boolean) => void} update
 */

/** Id, type, owner, health, x, y, order, the goal's x and y, and the order's subject. */
export const NUMBERS_PER_UNIT = 10;
const STEPS_PER_TILE = 256;

const common = { type: "uint8", owner: "uint8", health: "uint8", x: "uint16", y: "uint16" };

/** @type {(steps: number) => number} */
const wrapped = (steps) => steps % (256 * STEPS_PER_TILE);

/** @type {Shape["update"]} */
function updateCommon(unit, [, type, owner, health, x, y], isNew) {
  if (isNew) Object.assign(unit, { type, owner, x: wrapped(x), y: wrapped(y) });
  unit.health = health;
}

/** @type {Shape} */
export const withPositions = {
  fields: common,
  update(unit, numbers, isNew) {
    updateCommon(unit, numbers, isNew);
    unit.x = wrapped(numbers[4]);
    unit.y = wrapped(numbers[5]);
  },
};

/** @type {Shape} */
export const ordersOnly = {
  fields: { ...common, order: "uint8", goalX: "uint16", goalY: "uint16", subject: "number" },
  update(unit, numbers, isNew) {
    updateCommon(unit, numbers, isNew);
    const [order, goalX, goalY, subject] = numbers.slice(6);
    unit.order = order;
    unit.subject = subject;
    // A follower's goal trails its leader on every tick, and is no part of the order.
    if (subject !== 0) return;
    unit.goalX = wrapped(goalX);
    unit.goalY = wrapped(goalY);
  },
};
