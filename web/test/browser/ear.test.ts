// Frontier with no picture and no pointer.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { listen, violations } from "./by_ear";
import { balanceFlags, eventually, scratchFolder } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

const audit = async (page: Page, screen: string) => expect.soft(await violations(page), screen).toEqual([]);

/** Both sides start small and a load short of a barracks. The computer saves up for longer than the groves last. */
const rushBalance = () =>
  balanceFlags(({ realm, units, buildings, deposits }) => {
    Object.assign(realm, {
      units: ["worker", "worker", "worker", "soldier"],
      goods: { food: 500, wood: 90, gold: 500 },
    });
    for (const unit of units) Object.assign(unit, { speed: 4900, ticks: unit.name === "worker" ? 3000 : 3 });
    for (const unit of units) if (unit.name === "soldier") Object.assign(unit, { damage: 40, bonus: 400 });
    for (const building of buildings) if (building.ticks) Object.assign(building, { ticks: 10, cost: { wood: 100 } });
    for (const deposit of deposits) Object.assign(deposit, { ticks: 5, amount: 30 });
  });

test("a match is won from the lobby by keys and live regions alone", async () => {
  await stage.serve(["--data", scratchFolder(), ...rushBalance()]);
  const page = await stage.open();
  const player = await listen(page);
  await page.goto(`${stage.server.url}#lobby`);
  await player.choose("Play the computer");
  await player.tabTo("Seed");
  await page.keyboard.type("5\n");
  await player.choose("Start");
  await player.hear(/You are in the game/);
  expect(await page.locator("#world").isHidden()).toBe(true);
  expect(await page.evaluate(() => document.activeElement?.role)).toBe("application");

  await player.askUntil("F3", / 90 wood/);
  // The goods may be told before the hall and the workers are in sight.
  await player.askUntil("KeyN", /^Your hall, \w+, at home\./);
  await player.askUntil("Shift+Period", /^3 workers\.$/);
  await player.askUntil("Quote", /^Grove, [\d,]+ wood, \d+ [a-z-]+ of home, \d of \d+\.$/);
  expect(await player.ask("Slash")).toBe("Gathering at grove.");
  await player.askUntil("F3", / 1\d\d wood/, 300);

  const keyFor = async (label: string) => `Key${(await player.ask("F4")).match(`${label}, (\\w)\\.`)?.[1]}`;
  await player.askUntil("Semicolon", /^Home/);
  expect(await player.ask(await keyFor("Barracks"))).toContain("Semicolon finds a plot");
  expect(await player.ask("Slash")).toBe("Something stands there.");
  expect(await player.ask("Semicolon")).toMatch(/^Clear plot/);
  expect(await player.ask("Slash")).toMatch(/^Building barracks/);
  // Before any more questions: news waits behind answers, and is dropped if it waits too long.
  await player.hear(/Barracks built/);
  await player.askUntil("BracketRight", /^Your barracks, (at|\d+ [a-z-]+ of) home/, 200);
  const soldier = await keyFor("Soldier");
  await player.askUntil(soldier, /^Soldier: needs \d+ more food/, 200);
  await player.askUntil("Comma", /^[5-9] soldiers/, 200);

  await player.askUntil("Semicolon", /^Enemy start/);
  expect(await player.ask("KeyN")).toMatch(/^Unexplored/);
  await player.ask("KeyA");
  expect(await player.ask("Slash")).toMatch(/^Advancing on \d+ [a-z-]+ of home/);
  await player.hear(/Enemy in sight/);
  const hasWon = () => player.heard.some(({ text }) => text === "Victory.");
  // The scores then have the keys.
  const askUnlessWon = async (key: string) => (hasWon() ? "Victory." : player.ask(key));
  await eventually(async () => {
    // An attack replaces the advance, so an army that wins a fight short of the base must be sent on.
    if ((await askUnlessWon("Backslash")) === "No threats known.")
      await eventually(() => askUnlessWon("Semicolon")).toMatch(/^(Enemy start|Victory)/);
    for (const key of ["KeyA", "Slash"]) await askUnlessWon(key);
    return hasWon();
  }).toBe(true);

  await audit(page, "scores");
  await player.choose("Watch the replay");
  await page.getByLabel("Position").waitFor();
  await audit(page, "replay");
  expect(stage.errors).toEqual([]);
});

test("every screen is worked by keys and passes axe-core, and the settings outlast a reload", async () => {
  await stage.serve(
    balanceFlags(({ buildings }) => {
      for (const building of buildings) building.ticks &&= 3000;
    }),
  );
  const page = await stage.open();
  const player = await listen(page);
  const visit = async (button: string, heading: string) => {
    await player.choose(button);
    await page.getByRole("heading", { name: heading }).last().waitFor();
    await audit(page, heading);
  };
  await page.goto(stage.server.url);
  await player.hear(/You are in the game/);
  await player.askUntil("BracketLeft", /^Your worker/);
  expect(await player.ask("Control+Home")).toBe("Selected 6 workers.");
  expect(await player.ask("PageDown")).toMatch(/^House, Q\. 50 wood\. Adds 10 supply/);
  expect(await player.ask("End")).toBe("Indicator on your worker.");
  await page.keyboard.press("Backquote");
  await player.askUntil("KeyC", /^Wall\. Choose/, 200);
  await player.ask("Semicolon");
  expect(await player.ask("Slash")).toBe("Now mark the wall's other end.");
  expect(await player.ask("ArrowRight")).toContain("Clear to build");
  expect(await player.ask("Slash")).toMatch(/^Building wall/);
  await player.askUntil("F2", /Building 2 walls/, 200);
  await page.keyboard.press("Enter");
  await page.keyboard.type("hello\n");
  await page.getByText("hello").waitFor();
  await page.keyboard.press("Enter");
  await audit(page, "the world");
  await page.keyboard.press("Escape");
  await page.keyboard.press("KeyL");
  await audit(page, "players");
  await page.keyboard.press("Escape");
  await page.keyboard.press("KeyM");
  await audit(page, "menu");
  await player.choose("Matches and replays");
  await page.getByText("Play the computer").waitFor();
  await audit(page, "lobby");
  for (const [button, heading] of [["Hotkeys"], ["Playing by ear"], ["Account", "You are a guest"]]) {
    await visit(button, heading ?? button);
    await page.keyboard.press("Escape");
  }

  await visit("Sound and speech", "Sound and speech");
  await player.tabTo("Volume");
  await page.keyboard.press("ArrowUp");
  await page.reload();
  await player.choose("Sound and speech");
  expect(await page.getByLabel("Volume", { exact: true }).inputValue()).toBe("60");
  await page.keyboard.press("Escape");
  await visit("New room", "Open match");
  await player.choose("Leave");
  await player.choose("Learn to play");
  await player.hear(/Select your workers\. Press Shift and Period/);
  await audit(page, "the mission");

  await page.evaluate(() => document.querySelector("header")?.append(document.createElement("button")));
  expect(await violations(page), "a button with no name").toEqual([expect.stringContaining("button-name")]);
  expect(stage.errors).toEqual([]);
});

test("a battle of 1,000 units is told in sums, no faster than it can be spoken", async () => {
  await stage.serve(["--scenario", "battle"]);
  const page = await stage.open();
  const player = await listen(page);
  await page.goto(stage.server.url);
  await player.hear(/You are in the game/);
  await player.askUntil("Comma", /^\d+ /);
  await player.askUntil("Backslash", /^Enemy band of \d+ /, 500);
  await player.ask("KeyA");
  await player.ask("Slash");
  const from = player.heard.length;
  await player.hear(/Fighting .* \d+ of ours against \d+.* lost \d+/);

  const reports = player.heard.slice(from);
  const wordsIn = (text: string) => text.split(" ").length;
  for (const [nth, { text, at, answer }] of reports.entries()) {
    if (answer || reports[nth + 1]?.answer) continue;
    expect(wordsIn(text), text).toBeLessThan(30);
    expect((reports[nth + 1]?.at ?? Number.POSITIVE_INFINITY) - at, text).toBeGreaterThan(wordsIn(text) * 250);
  }
  expect(wordsIn(await player.ask("F2"))).toBeLessThan(50);
  expect(stage.errors).toEqual([]);
});
