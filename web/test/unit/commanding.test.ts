import { describe, expect, test } from "vitest";
import { Alerts } from "../../../games/frontier/view/hud/alerts";
import { type CardEntry, card, powers } from "../../../games/frontier/view/hud/command_card";
import { bindings } from "../../../games/frontier/view/input/bindings";
import { longestWall, objectionToPlot, plan, plotNear, plotsAlong } from "../../../games/frontier/view/input/placement";
import { figures } from "../../../games/frontier/view/render/figures";
import { modelOf } from "../../../games/frontier/view/render/models";
import { structures } from "../../../games/frontier/view/render/structures";
import type { BuildingType } from "../../../games/frontier/view/state/catalogue";
import { geometryOf } from "../../src/draw/model";
import { noiseAt } from "../../src/map/heightmap";
import { Ground } from "../../src/map/tile_map";
import { Hotkeys } from "../../src/ui/hotkeys";
import { foe, me, realmWith, shippedSettings, thing } from "./realms";

const objections = (offers: (CardEntry | undefined)[]) =>
  Object.fromEntries(offers.flatMap((offer) => (offer ? [[offer.name, offer.objection]] : [])));

describe("the command card", () => {
  test("a worker is told why each building cannot be had", () => {
    const worker = thing("worker", me);
    const realm = realmWith([worker, thing("barracks", me, { progress: 99 })], { food: 0, wood: 60, gold: 0 });
    const offered = objections(card(realm, [worker], 0));
    expect(offered).toMatchObject({ house: "", storehouse: "Needs 20 more wood", tower: "Needs a barracks first" });
    expect(offered).not.toHaveProperty("camp");
  });

  test("training goes to the shortest queue, and stops at the supply, a second hero or an unstudied need", () => {
    const [busy, free, workshop, temple] = ["barracks", "barracks", "workshop", "temple"].map((kind) =>
      thing(kind, me),
    );
    const realm = realmWith([busy, free]);
    realm.hear({
      type: "works",
      buildings: [{ building: String(busy.id), queue: ["archer"], done_at: 125, rally: [] }],
    });
    const effect = card(realm, [busy, free], 0)[0]?.effect;
    expect(typeof effect === "function" && effect(false)).toEqual([
      { type: "train", building: String(free.id), kind: "soldier" },
    ]);
    realm.hear({ type: "treasury", ...realm.treasury, supply: 13 });
    realm.hear({ type: "affairs", ...realm.affairs, heroes: [{ name: "seer", alive: true }] });
    expect(objections(card(realm, [workshop, temple], 0))).toMatchObject({
      catapult: "Needs more supply: build a house",
      seer: "You already have your seer",
      mail: "",
      plate: "Needs mail first",
    });
  });

  test("abilities wait for level and mana, and powers for their site and their time", () => {
    const seer = thing("seer", me, { variant: 1, details: [45, 160, 0, 0] });
    const realm = realmWith([seer]);
    realm.hear({
      type: "affairs",
      ...realm.affairs,
      powers: [
        { name: "flood", ready_at: 131 },
        { name: "freeze", ready_at: 100 },
      ],
    });
    expect(objections(card(realm, [seer], 0))).toMatchObject({
      fireball: "Needs 5 more mana",
      spring: "Needs level 2",
    });
    expect(objections(powers(realm))).toMatchObject({
      flood: "Ready in 4 s",
      freeze: "",
      wildfire: "Needs a holy site near forest",
    });
  });

  test("a balance with more buildings than slots has them all on some page, each with a model", () => {
    const settings = shippedSettings();
    for (const name of ["hut", "inn", "constructor"]) settings.buildings.push({ ...settings.buildings[1], name });
    settings.units.push({ ...settings.units[4], name: "camel" });
    const worker = thing("worker", me);
    const realm = realmWith([worker], undefined, settings);
    const offered = [0, 1].flatMap((page) => card(realm, [worker], page)).map((offer) => offer?.name);
    for (const { name, ticks } of settings.buildings) expect(offered.includes(name), name).toBe(ticks > 0);
    expect(modelOf(realm.catalogue, "constructor")).toBe(structures.house[1]);
    expect(modelOf(realm.catalogue, "camel")).toBe(figures.knight);
  });
});

test("every shipped kind has a model of its own, and every model is well formed", () => {
  const { catalogue } = realmWith([]);
  const { units, buildings, deposits } = catalogue.settings;
  const models = [...units, ...buildings, ...deposits, { name: "holy_site" }].map(({ name }) =>
    modelOf(catalogue, name),
  );
  expect(new Set(models).size).toBe(models.length);
  for (const model of models) expect(geometryOf(model).attributes.normal.array.every(Number.isFinite)).toBe(true);
});

describe("placement", () => {
  const tileMap = {
    height: 100,
    tile: (x: number) => (x === 20 ? Ground.ice : x === 25 ? Ground.flood : Ground.mud),
    visibility: ({ x }: { x: number }) => (x < 60 ? 255 : 0),
  };
  const fixed = [thing("holy_site", 0, { x: 10, y: 0 }), thing("house", foe, { x: 40, y: 0 })];

  test("a plot snaps to whole tiles", () => {
    expect([1, 2, 3].map((width) => plotNear({ x: 7.6, y: 7.4 }, width))).toEqual([
      { x: 7.5, y: 7.5, width: 1 },
      { x: 8, y: 7, width: 2 },
      { x: 7.5, y: 7.5, width: 3 },
    ]);
  });

  test.each([
    [12, "holy site"],
    [13, ""],
    [21, "not clear"],
    [22, ""],
    [25, "not clear"],
    [39, "Something stands"],
    [42, ""],
    [60, "cannot see"],
  ])("a house at %i: %s", (x, expected) => {
    const objection = objectionToPlot({ x, y: 0, width: 2 }, { tileMap, fixed, realm: realmWith([]) });
    expect(objection).toMatch(expected || /^$/);
  });

  test("a dragged wall reaches its end without a diagonal gap", () => {
    for (let trial = 0; trial < 300; ++trial) {
      const [from, to] = [0, 2].map((part) => ({
        x: noiseAt(trial, part, 0) * 15,
        y: noiseAt(trial, part + 1, 0) * 15,
      }));
      const plots = plotsAlong(from, to, 1);
      const steps = plots.slice(1).map(({ x, y }, at) => Math.abs(x - plots[at].x) + Math.abs(y - plots[at].y));
      expect(steps.filter((step) => step !== 1)).toEqual([]);
      expect([plots[0], plots.at(-1)]).toEqual([plotNear(from, 1), plotNear(to, 1)]);
    }
    expect(plotsAlong({ x: 0, y: 0 }, { x: 900, y: 5 }, 1)).toHaveLength(longestWall);
  });

  test("a wall stops where the wood does, and a blocked piece costs nothing", () => {
    const realm = realmWith([], { food: 0, wood: 12, gold: 0 });
    const wall = realm.catalogue.building("wall") as BuildingType;
    const plots = plan(wall, { x: 22.5, y: 0 }, { x: 19.5, y: 0 }, { tileMap, fixed, realm });
    expect(plots.map(({ objection }) => objection)).toEqual([
      "",
      "The ground there is not clear",
      "",
      "Needs 6 more wood",
    ]);
  });
});

describe("hotkeys", () => {
  const store = (kept: unknown) => ({
    parsed: () => kept,
    set: (_: string, json: string) => Object.assign(kept ?? {}, JSON.parse(json)),
  });
  const codes = (hotkeys: Hotkeys) => new Set(bindings.map(([action]) => hotkeys.codeOf(action)));

  test("a taken key is swapped, and the choice is remembered", () => {
    const kept = store({});
    expect(new Hotkeys(bindings, kept).rebind("army", "KeyQ")).toBe(true);
    const later = new Hotkeys(bindings, kept);
    expect([later.actionOf("KeyQ"), later.actionOf("Comma")]).toEqual(["army", "card_0"]);
    expect(later.rebind("army", "Escape")).toBe(false);
  });

  test.each([null, 5, "abc", { army: 7, gone: "KeyQ", hall: "ShiftLeft" }, { army: "KeyN", hall: "KeyN" }])(
    "every action has a key of its own after reading %j",
    (kept) => expect(codes(new Hotkeys(bindings, store(kept))).size).toBe(bindings.length),
  );
});

test("one fight raises one alarm, and good news does not take its key", () => {
  const alerts = new Alerts();
  const fights = [
    [0, 0],
    [5, 1000],
    [50, 1000],
    [0, 16_000],
  ];
  expect(fights.map(([x, now]) => alerts.isNewFight({ x, y: 0 }, now))).toEqual([true, false, true, true]);
  alerts.raise("Under attack", { x: 1, y: 1 }, true, 0);
  for (const now of [1, 2]) alerts.raise("Worker trained", { x: 2, y: 2 }, false, now);
  expect(alerts.lastSpot).toEqual({ x: 1, y: 1 });
  expect(alerts.current(3).map(({ times }) => times)).toEqual([1, 2]);
});
