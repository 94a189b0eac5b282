import { expect, test } from "vitest";
import { bindings } from "../../../games/frontier/view/input/bindings";

import { Progress } from "../../../games/frontier/view/mission/progress";
import { parseScript } from "../../../games/frontier/view/mission/script";
import { me, realmWith, shipped, thing } from "./realms";

const source = shipped("view/mission/first.toml");

const { units, buildings } = realmWith([]).catalogue.settings;
const vocabulary = {
  kinds: [...units, ...buildings].map(({ name }) => name),
  actions: bindings.map(([action]) => action),
};
const read = (text: string) => parseScript("first.toml", text, vocabulary);

test("the shipped mission suits the shipped balance, also as Windows would save it", () => {
  expect(read(source).objectives).toHaveLength(9);
  expect(read(`\uFEFF${source.replaceAll("\n", "\r\n")}`)).toEqual(read(source));
});

test.each([
  ["seed = 3", "seed = ", /^first\.toml:4: /],
  ["version = 1", "version = 2", "first.toml: version: expected a whole number from 1 to 1, found 2"],
  ['own = "house"', 'own = "hose"', 'objectives[4].until.own: "hose" is not one of worker, '],
  ['own = "house"', 'own = "house", doing = "build"', "objectives[4].until: expected exactly one of"],
  ['until = { own = "house" }', "", "objectives[4].until: only the last objective may be without one"],
  ['until = { own = "house" }', "until = 3", "objectives[4].until: expected a table"],
  ["urge =", "urges =", "objectives[3].urges: unknown key"],
  ['id = "train"', 'id = "select"', 'objectives[3].id: "select" is used twice'],
  ["{hall}", "{home}", "objectives[3].help: no hotkey is named {home}"],
  ['after = "site"', 'after = "sight"', 'triggers[2].after: "sight" is not one of select, '],
  ["raid = 2", "raid = 21", "triggers[1].raid: expected a whole number from 0 to 20, found 21"],
])("changing %s to %s is refused", (from, to, error) => {
  expect(() => read(source.replace(from, to))).toThrow(error);
});

test("objectives are met in order, and a trigger fires once after its wait, even across a reload", () => {
  const workers = Array.from({ length: 7 }, () => thing("worker", me, { activity: "gather" }));
  const realm = realmWith([...workers, thing("house", me), thing("barracks", me)]);
  const progress = new Progress(read(source));
  progress.advance(realm, []);
  expect(progress.current?.id).toBe("select");
  expect(progress.advance(realm, workers)).toEqual([]);
  expect(progress.current?.id).toBe("army");
  realm.tick += 199;
  expect(progress.advance(realm, [])).toEqual([]);
  realm.tick += 1;
  expect(progress.advance(realm, []).map(({ raid }) => raid)).toEqual([2]);
  expect(new Progress(progress.script, structuredClone(progress.saved)).advance(realm, [])).toEqual([]);
});
