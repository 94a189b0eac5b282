import { expect, test } from "vitest";
import { type Layout, packEntities, type RecordLayout } from "../../src/net/entity_buffer";
import { ownersInSight, readSightings } from "../../src/net/snapshot";

type Row = [name: string, type: string, ...words: number[]];

const ids: Row[] = [
  ["id", "id", 7, 1],
  ["target", "id", 9, 0],
];
const others: Row[] = [
  ["x", "length", 512],
  ["y", "length", -128],
  ["flags", "flags", 64 | 2],
  ["owner", "player", 3],
  ["kind", "name", 2],
  ["activity", "name", 1],
  ["radius", "length", 64],
  ["health", "number", 40],
  ["most_health", "number", 60],
  ["veiled", "flag", 1],
  ["idle", "flag", 0],
  ["variant", "number", 5],
  ["progress", "number", 50],
  ["banner", "player", 4],
  ["details", "details", 11, 12],
];
const names = ["", "walk", "sheep"];

/** Two equal entities, from a build that lays its fields out in this order. */
function packedAs(rows: Row[]): ArrayBuffer {
  const words: number[] = [];
  const fields: RecordLayout["fields"] = {};
  for (const [name, type, ...values] of rows) {
    fields[name] = { type, offset: 4 * words.length, bytes: 4 * values.length };
    words.push(...values);
  }
  const layout: Layout = {
    entity: { bytes: 4 * words.length, fields },
    motion: { bytes: 0, fields: {} },
    flags: { in_sight: 64, moved: 1, striking: 2, dying: 4 },
    stepsPerMetre: 1,
  };
  const entities = new Uint8Array(Int32Array.from([...words, ...words]).buffer);
  return packEntities(entities, new Uint8Array(), new TextEncoder().encode(JSON.stringify(layout)));
}

const sheep = {
  id: 2n ** 32n + 7n,
  target: 9n,
  x: 2,
  y: -0.5,
  owner: 3,
  kind: "sheep",
  activity: "walk",
  radius: 0.25,
  health: 40,
  mostHealth: 60,
  inSight: true,
  moved: false,
  striking: true,
  dying: false,
  veiled: true,
  idle: false,
  variant: 5,
  progress: 50,
  banner: 4,
  details: [11, 12],
};

test("entities are read by the layout of the build that wrote them", () => {
  for (const rows of [[...ids, ...others], [...ids, ...others].reverse()]) {
    expect(readSightings(packedAs(rows), names)).toEqual([sheep, sheep]);
    expect([...ownersInSight(packedAs(rows))]).toEqual([3]);
  }
});

test("an attribute that the page does not know becomes a property", () => {
  const rows: Row[] = [...ids, ...others, ["wool_length", "length", 32], ["shorn", "flag", 1]];
  expect(readSightings(packedAs(rows), names)[1]).toEqual({ ...sheep, woolLength: 0.125, shorn: true });
});

test("a layout that lacks a field is refused by its name", () => {
  expect(() => readSightings(packedAs([...ids, ...others.slice(2)]), names)).toThrow('no field "x"');
});
