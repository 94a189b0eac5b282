import { expect, test } from "vitest";
import { type Aim, type Intent, order } from "../../../games/frontier/view/input/orders";
import { TileMap } from "../../src/map/tile_map";
import type { Message } from "../../src/net/messages";
import type { Sighting } from "../../src/net/snapshot";
import { ally, foe, me, realmWith, thing } from "./realms";

const world = { realm: realmWith([]), tileMap: Object.assign(new TileMap(), { width: 100, height: 100 }) };
const spot = { x: 10.5, y: 20.25 };
const [worker, soldier] = [thing("worker", me), thing("soldier", me)];
const give = (intent: Intent, selected: Sighting[], aim: Partial<Aim> = {}, queue = false) =>
  order(intent, selected, { spot, ...aim }, queue, world) as Message[];

test.each([
  ["ground", undefined, ["move 2"]],
  ["an enemy", thing("archer", foe), ["attack 2"]],
  ["an enemy's house", thing("house", foe), ["attack 2"]],
  ["a remembered enemy house", thing("house", foe, { inSight: false }), ["attack_move 2"]],
  ["an ally", thing("archer", ally), ["follow 2"]],
  ["one of themselves", soldier, ["follow 1"]],
  ["a deposit", thing("mine", 0), ["gather 1", "move 1"]],
  ["a remembered deposit", thing("mine", 0, { inSight: false }), ["move 2"]],
  ["a foundation", thing("house", me, { progress: 3 }), ["repair 1", "move 1"]],
  ["an ally's damaged house", thing("house", ally, { health: 1 }), ["repair 1", "move 1"]],
  ["a sound house", thing("house", me), ["move 2"]],
  ["a holy site", thing("holy_site", 0, { progress: 0 }), ["move 2"]],
])("a worker and a soldier who right-click %s", (_, clicked, expected) => {
  const commands = give({ verb: "direct" }, [worker, soldier], { thing: clicked });
  expect(commands.map(({ type, units }) => `${type} ${(units as string[]).length}`)).toEqual(expected);
});

test("Shift queues, and an order past the map's edge goes to the edge", () => {
  expect(give({ verb: "patrol" }, [soldier], { spot: { x: -3, y: 400 } }, true)).toEqual([
    { type: "patrol", units: [String(soldier.id)], to: [500, 99500], queue: true },
  ]);
});

test("a right click rallies the buildings that train, on the middle of a deposit", () => {
  const hall = thing("hall", me);
  expect(give({ verb: "direct" }, [hall, thing("house", me)], { thing: thing("mine", 0, { x: 4, y: 6 }) })).toEqual([
    { type: "rally", building: String(hall.id), to: [4000, 6000] },
  ]);
});

test("only the plots without an objection are built, and with none the objection is given", () => {
  const plots = ["", "Something stands there", ""].map((objection, x) => ({ x, y: 1, width: 1, objection }));
  const build: Intent = { verb: "build", kind: "wall" };
  expect(give(build, [worker, soldier], { plots }).map(({ at, units }) => [at, units])).toEqual([
    [[2000, 1000], [String(worker.id)]],
    [[0, 1000], [String(worker.id)]],
  ]);
  expect(give(build, [worker], { plots: [plots[1]] })).toBe("Something stands there");
});

test("escorts keep their places, but no farther than five tiles", () => {
  const escorts = [thing("soldier", me, { x: 52, y: 49 }), thing("soldier", me, { y: 90 })];
  expect(give({ verb: "escort" }, escorts, { thing: worker }).map(({ offset }) => offset)).toEqual([
    [2000, -1000],
    [0, 4950],
  ]);
});

test.each(["direct", "escort"] as const)("a huge army's %s order is a few commands that leave nobody out", (verb) => {
  const army = Array.from({ length: 9000 }, (_, nth) =>
    thing("soldier", me, { x: nth % 100, y: Math.floor(nth / 100) }),
  );
  const lists = give({ verb }, army, { thing: worker }).map(({ units }) => units as string[]);
  expect(lists.length).toBeLessThanOrEqual(12);
  expect(Math.max(...lists.map(({ length }) => length))).toBeLessThanOrEqual(4096);
  expect(new Set(lists.flat()).size).toBe(9000);
});
