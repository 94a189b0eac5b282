import { expect, test } from "vitest";
import { violations } from "./by_ear";
import { eventually, press, quickBalance, textOf } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

test("a player reads the strategic map, leaves a steward in charge, and plays a hard computer", async () => {
  await stage.serve(quickBalance());
  const { page, player } = await stage.visit();
  const overview = () => page.evaluate(() => window.frontier.realm.overview);
  await press(page, "Map");
  await eventually(() => textOf(page, "dialog")).toContain("Yours5 fighters");
  const seen = await overview();
  const owners = seen?.armies.map(({ owner }) => owner);
  expect(owners, "fog hides the computer realms").toEqual([player]);
  expect(seen?.cells.reduce((sum, cell) => sum + cell.own_works + cell.foe_works, 0)).toBe(1);
  expect(await violations(page)).toEqual([]);
  for (const _ of [1, 2]) await press(page, "Farther");
  await eventually(async () => (await overview())?.cell_tiles).toBe(128);
  await press(page, "Go there");

  await press(page, "Menu");
  await press(page, "Your steward");
  await page.getByRole("combobox", { name: "Policy" }).selectOption("grow");
  await eventually(() => textOf(page, "dialog")).toContain("It expands");
  await press(page, "Hold the place");
  await eventually(() => textOf(page, "dialog")).toContain("Front 1");
  expect(await violations(page)).toEqual([]);
  await press(page, "Done");

  await press(page, "Menu");
  await press(page, "Matches and replays");
  await press(page, "Play the computer");
  await page.getByLabel("Difficulty of seat 2").selectOption("hard");
  await page.locator("option[value=hard][selected]").waitFor({ state: "attached" });
  await press(page, "Start");
  const levels = () => page.evaluate(() => Reflect.get(window.frontier.realm.catalogue.settings, "difficulties"));
  await eventually(levels).toEqual(["normal", "hard"]);
  await press(page, "Map");
  await eventually(() => textOf(page, "dialog")).toContain("Yours5 fighters");

  await press(page, "Done");
  await press(page, "Menu");
  await press(page, "The persistent world");
  const gathering = () => page.evaluate(() => window.frontier.realm.affairs?.steward.policy);
  await eventually(gathering).toBe("grow");
  expect(stage.errors).toEqual([]);
});
