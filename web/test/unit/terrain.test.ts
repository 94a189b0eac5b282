import { Ground, Land, type Plot } from "@myriad/land";
import type { Status } from "@myriad/messages";
import { Relief, scatter } from "@myriad/relief";
import { expect, test } from "vitest";
import { regionShape } from "../../src/draw/terrain";

/** Two regions side by side. */
function landOf(tileAt: (x: number, y: number) => number) {
  const land = new Land();
  const tilesOf = (x: number) =>
    Uint8Array.from({ length: 1024 }, (_, index) => tileAt(x * 32 + (index & 31), index >> 5));
  const chunks = [0, 1].map((x) => ({ x, y: 0, tiles: tilesOf(x) }));
  land.take({ status: { width: 64, height: 32, known: [] } as unknown as Status, chunks });
  return { land, relief: new Relief(land), plots: [0, 1].map((x) => land.plot(x, 0) as Plot) };
}

test("any tiles make a whole mesh, and neighbours meet without a crack", () => {
  const { land, relief, plots } = landOf((x, y) => Math.floor(scatter(x, y, 99) * 256));
  for (const plot of plots) {
    const { position, paint } = regionShape(land, relief, plot).attributes;
    expect(position.count).toBeGreaterThan(5000);
    expect(paint.count).toBe(position.count);
    expect(position.array.every(Number.isFinite)).toBe(true);
  }
  const edge = (plot: Plot, column: number) => relief.heightsOf(plot).filter((_, index) => index % 33 === column);
  expect(edge(plots[0], 32)).toEqual(edge(plots[1], 0));
});

test("level ground stays level up to the foot of a cliff", () => {
  const { relief } = landOf((x) => (x < 32 ? Ground.grass | (2 << 4) : Ground.cliff | (7 << 4)));
  expect(relief.at(31.99, 10)).toBeCloseTo(relief.at(5, 10));
  expect(relief.at(34, 10)).toBeGreaterThan(relief.at(5, 10) + 2);
});
