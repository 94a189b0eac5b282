import { expect, test } from "vitest";
import { order } from "../../../games/frontier/view/orders";

const map = { width: 100, height: 100 };
const unit = (id: number, owner: number, x = 50, y = 50) => ({ id: BigInt(id), owner, x, y });
const spot = { x: 10.5, y: 20.25 };

test("a right click moves on ground, attacks a stranger, and follows one's own", () => {
  const units = [unit(1, 7), unit(2, 7)];
  expect(order("direct", units, { spot }, true, map)).toEqual([
    { type: "move", units: ["1", "2"], to: [10500, 20250], queue: true },
  ]);
  expect(order("direct", units, { spot, unit: unit(9, 8) }, false, map)).toEqual([
    { type: "attack", units: ["1", "2"], target: "9", queue: false },
  ]);
  expect(order("direct", units, { spot, unit: units[0] }, false, map)).toEqual([
    { type: "follow", units: ["2"], leader: "1", queue: false },
  ]);
});

test("an order past the map's edge goes to the edge", () => {
  expect(order("patrol", [unit(1, 7)], { spot: { x: -3, y: 400 } }, false, map)[0].to).toEqual([0, 99500]);
});

test("escorts keep their places, but no farther than five tiles", () => {
  const orders = order("escort", [unit(1, 7, 52, 49), unit(2, 7, 50, 90)], { spot, unit: unit(3, 7) }, false, map);
  expect(orders.map(({ offset }) => offset)).toEqual([
    [2000, -1000],
    [0, 4950],
  ]);
});

test.each(["direct", "escort"] as const)("a huge army's %s order is a few commands that leave nobody out", (verb) => {
  const army = Array.from({ length: 9000 }, (_, nth) => unit(nth + 1, 7, nth % 100, Math.floor(nth / 100)));
  const lists = order(verb, army, { spot, unit: unit(0, 7) }, false, map).map(({ units }) => units as string[]);
  expect(lists.length).toBeLessThanOrEqual(12);
  expect(Math.max(...lists.map(({ length }) => length))).toBeLessThanOrEqual(4096);
  expect(new Set(lists.flat()).size).toBe(9000);
});
