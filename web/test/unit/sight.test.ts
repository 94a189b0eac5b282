import { expect, test, vi } from "vitest";
import { ActorTracker } from "../../src/map/actors";
import { Camera } from "../../src/map/camera";
import { Heightmap } from "../../src/map/heightmap";
import { Landmarks } from "../../src/map/landmarks";
import { indexInChunk, seenLevel, TileMap } from "../../src/map/tile_map";
import type { Status } from "../../src/net/messages";
import type { Sighting } from "../../src/net/snapshot";

const farTile = 2 ** 20 - 64;

/** Two regions of raised grass, side by side in the far corner of the largest map. */
function farLand(): TileMap {
  const tileMap = new TileMap();
  const tiles = new Uint8Array(1024).fill(5 << 4);
  const chunks = [0, 1].map((column) => ({ x: farTile / 32 + column, y: farTile / 32, tiles }));
  tileMap.take({ status: { width: 2 ** 20, height: 2 ** 20, known: [] } as unknown as Status, chunks });
  return tileMap;
}

const at = (x: number, more: Partial<Sighting> = {}) => ({ id: 1n, x, y: 0, inSight: true, ...more }) as Sighting;

test("ground is unexplored, then visible, then remembered, across a region's edge", () => {
  const tileMap = farLand();
  const fogAt = (x: number) => {
    const chunk = tileMap.chunk((farTile + x) >> 5, farTile >> 5);
    if (chunk?.visible[indexInChunk(x, 16)]) return "visible";
    return (chunk?.explored[indexInChunk(x, 16)] ?? 0) >= seenLevel ? "remembered" : "unexplored";
  };
  tileMap.look([{ x: farTile + 28.5, y: farTile + 16.5 }], 9);
  expect([37, 39].map(fogAt)).toEqual(["visible", "unexplored"]);
  tileMap.look([{ x: farTile + 5.5, y: farTile + 16.5 }], 9);
  expect([5, 37, 39].map(fogAt)).toEqual(["visible", "remembered", "unexplored"]);
});

test("a click finds the ground that is drawn under it, a million tiles out", () => {
  const tileMap = farLand();
  const camera = new Camera(tileMap, new Heightmap(tileMap));
  camera.resize(800, 600);
  camera.lookAt({ x: farTile + 30, y: farTile + 16 });
  const spot = { x: farTile + 35.25, y: farTile + 11.5 };
  const found = camera.toGround(camera.toScreen(spot));
  expect(Math.hypot(found.x - spot.x, found.y - spot.y)).toBeLessThan(0.1);
  expect(camera.perspective.position.length()).toBeLessThan(100);
});

test("an entity is interpolated between ticks, but appears in place after a gap or a spell out of sight", () => {
  const tracker = new ActorTracker({ struck() {}, hurt() {}, died() {} });
  const shownAt = (now: number) => {
    tracker.moveTo(now);
    return tracker.actors.get(1n)?.x;
  };
  tracker.observe([at(0)], 1, 100, 0);
  tracker.observe([at(1)], 2, 100, 100);
  expect([100, 165, 900].map(shownAt)).toEqual([0, 0.5, 1]);
  tracker.observe([at(2, { inSight: false })], 3, 100, 1000);
  expect(shownAt(1000)).toBeUndefined();
  tracker.observe([at(3)], 4, 100, 1100);
  expect(shownAt(1100)).toBe(3);
  tracker.observe([at(80)], 600, 100, 1200);
  expect(shownAt(1200)).toBe(80);
});

test("only a death in sight is shown, and only once", () => {
  const died = vi.fn();
  const tracker = new ActorTracker({ struck() {}, hurt() {}, died });
  tracker.observe([at(0), at(5, { id: 2n })], 1, 100, 0);
  for (const tick of [2, 3]) {
    tracker.observe([at(0, { dying: true }), at(5, { id: 2n, dying: true, inSight: false })], tick, 100, tick * 100);
  }
  expect(died.mock.calls.map(([actor]) => actor.latest.id)).toEqual([1n]);
});

test("a landmark is remembered as it was last seen, until its place is seen again", () => {
  const landmarks = new Landmarks();
  const remembered = () => [...landmarks.remembered()].map(({ latest }) => [latest.id, latest.health]);
  landmarks.observe([at(0, { health: 9 })], () => true);
  expect(remembered()).toEqual([]);
  landmarks.observe([at(0, { health: 2, inSight: false }), at(3, { id: 2n, inSight: false })], () => false);
  expect(remembered()).toEqual([[1n, 9]]);
  landmarks.observe([at(0, { dying: true, inSight: false })], () => false);
  expect(remembered(), "its fall was not seen").toEqual([[1n, 9]]);
  landmarks.observe([], () => true);
  expect(landmarks.all()).toEqual([]);
});

test("what was explored can be carried to a new page, and is not visible there", () => {
  const [tileMap, later] = [farLand(), new TileMap()];
  const spot = { x: farTile + 28.5, y: farTile + 16.5 };
  tileMap.look([spot], 9);
  later.restore(structuredClone(tileMap.exploredChunks(10)));
  expect([later.isExplored(spot), later.visibility(spot), later.tile(spot.x, spot.y)]).toEqual([true, 0, 5 << 4]);
  expect(later.isExplored({ ...spot, x: spot.x + 12 })).toBe(false);
});
