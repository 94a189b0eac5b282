import { readFileSync } from "node:fs";
import { BufferAttribute, BufferGeometry, Group, Mesh, MeshStandardMaterial } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { expect, test, vi } from "vitest";
import { bake, mostVertices } from "../../src/art/bake";
import { mostEntries, readManifest } from "../../src/art/manifest";
import { ogreGltf } from "../browser/made_art";

test.each([
  ['model = "../secret.glb"', 'kinds.ogre.model: found "../secret.glb", expected a file in the manifest\'s folder'],
  ['icon = "https://example.org/a.png"', "kinds.ogre.icon: found"],
  ['texture = "/a.png"', "kinds.ogre.texture: found"],
  ["scale = nan", "kinds.ogre.scale: found NaN, expected a number from 0.001 to 1000"],
  ['colour = "red"', "expected a colour like"],
  ['modle = "a.glb"', 'kinds.ogre: there is no key "modle"; there are model, '],
  ['animations = { fly = "Fly" }', 'kinds.ogre.animations: there is no key "fly"'],
  ["sounds = 3", "kinds.ogre.sounds: found 3, expected a table"],
])("%s spoils only its own entry", (line, fault) => {
  const { kinds } = readManifest(`version = 1\n[kinds.ogre]\n${line}\n[kinds.imp]\nmodel = "small/imp 1.glb"`);
  expect(kinds.get("ogre")?.fault).toContain(fault);
  expect(kinds.get("imp")).toMatchObject({ model: "small/imp 1.glb", scale: 1 });
});

test("a manifest of version 1 is read with every key", () => {
  const sample = new URL("../../../tests/compatibility/samples/art-1.toml", import.meta.url);
  const { kinds, events } = readManifest(readFileSync(sample, "utf8"));
  expect([...kinds.values(), ...events.values()].map(({ fault }) => fault)).toEqual([undefined, undefined, undefined]);
  expect(kinds.get("ogre")).toMatchObject({ model: "ogre.glb", scale: 1.5, animations: { move: "Walk" } });
});

test("a manifest of another version, or with too much in it, is refused whole", () => {
  expect(() => readManifest("")).toThrow("version: found nothing, expected 1");
  expect(() => readManifest("version = 1\n[kind.ogre]")).toThrow('there is no key "kind"');
  const entries = Array.from({ length: mostEntries + 1 }, (_, nth) => `[kinds.k${nth}]`);
  expect(() => readManifest(`version = 1\n${entries.join("\n")}`)).toThrow("over the limit of 256");
});

test("a manifest saved with a byte-order mark and Windows line endings reads the same", () => {
  const text = 'version = 1\n[events.horn]\nsound = "horn.ogg"\n';
  expect(readManifest(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual(readManifest(text));
});

test("baking follows a skeleton through each clip", async () => {
  vi.stubGlobal("ProgressEvent", Event);
  const { scene, animations } = await new GLTFLoader().parseAsync(ogreGltf(), "");
  const [, , strike, die] = animations;
  const { texels, vertices, ranges, height } = bake(scene, { strike, die });
  const reach = (frame: number, axis: number) =>
    Math.max(...Array.from({ length: vertices }, (_, at) => texels[(frame * vertices + at) * 4 + axis]));
  if (!ranges.strike || !ranges.die) throw new Error("a clip was left out");
  expect(height).toBeCloseTo(2);
  expect(reach(ranges.strike.first, 2)).toBeCloseTo(0.45);
  expect(reach(ranges.strike.first + Math.floor(ranges.strike.frames / 2), 2)).toBeGreaterThan(1.6);
  expect(reach(ranges.die.first + ranges.die.frames - 1, 1)).toBeCloseTo(0.45);
});

test("a model that is empty, too large or not made of numbers is refused", () => {
  const meshOf = (numbers: Float32Array) =>
    new Mesh(
      new BufferGeometry().setAttribute("position", new BufferAttribute(numbers, 3)),
      new MeshStandardMaterial(),
    );
  expect(() => bake(new Group())).toThrow("it has no triangles");
  expect(() => bake(meshOf(new Float32Array(3 * (mostVertices + 1))))).toThrow("over the limit of 50000");
  expect(() => bake(meshOf(new Float32Array(9).fill(Number.NaN)))).toThrow("not numbers");
});
