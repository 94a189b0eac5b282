// Items, garrisons and caves, played by ear.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { type Listener, listen, violations } from "./by_ear";
import { myriad, quickBalance, scratchFolder } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

test("heroes pick up, equip and trade, and one goes through a cave and shelters in a hall", async () => {
  const data = scratchFolder();
  await stage.serve(["--data", data, ...quickBalance()]);
  const arrive = async () => {
    const page = await stage.open();
    const ear = await listen(page);
    await page.goto(stage.server.url);
    // The greeting comes with the first tick, which may be before the realm has a home.
    await page.waitForFunction(() => window.frontier.realm.affairs, undefined, { polling: 50 });
    return {
      page,
      ear,
      ...(await page.evaluate(() => ({ id: window.frontier.status?.player, ...window.frontier.home }))),
    };
  };
  const [ada, ben] = [await arrive(), await arrive()];
  const grant = (player: typeof ada, kind: string, east: number, south: number) => {
    const at = `${Math.floor(ada.x + east)},${Math.floor(ada.y + south)}`;
    execFileSync(myriad, ["admin", "grant", String(player.id), kind, "--at", at, "--data", data]);
  };
  const fetch = async (ear: Listener, item: string) => {
    await ear.askUntil("KeyJ", /^Your/, 200);
    await ear.askUntil("Quote", new RegExp(`^${item}`));
    expect(await ear.ask("Slash")).toBe(`Fetching ${item.toLowerCase()}.`);
    await ear.hear(new RegExp(`${item} gained`));
  };
  grant(ada, "warden", -4, -3);
  grant(ben, "seer", -4, -5);
  grant(ada, "sword", -4, -4);
  grant(ada, "gem", -3, -4);
  grant(ada, "cave", 4, -4);
  await fetch(ada.ear, "Sword");
  await fetch(ben.ear, "Gem");

  for (const { page } of [ada, ben]) await page.keyboard.press("KeyR");
  await ada.ear.choose("Equip");
  await ada.ear.hear(/Sword equipped/);
  await ben.ear.tabTo("Ask in return");
  await ben.page.keyboard.press("ArrowDown");
  await ben.ear.choose("Offer to");
  await ada.ear.hear(/You are offered a gem/);
  expect(await violations(ada.page)).toEqual([]);
  await ada.ear.choose("Accept");
  await ben.ear.hear(/Sword gained/);
  await ada.ear.choose("Done");
  await ada.ear.askUntil("KeyJ", /carrying 1 gem\.$/, 200);

  await ada.ear.askUntil("Semicolon", /^Cave,/);
  expect(await ada.ear.ask("Slash")).toBe("Entering cave.");
  await ada.ear.hear(/In the cave/);
  expect(await ada.ear.ask("KeyN")).toMatch(/^Your warden, .*dirt, .*the cave's exit/);
  await ada.ear.askUntil("Shift+ArrowDown", /^Edge of the map/);
  await ada.ear.askUntil("Semicolon", /^Cave exit/);
  await ada.ear.ask("Slash");
  await ada.ear.hear(/Out of the cave/);

  await ada.ear.ask("KeyB");
  await ada.ear.askUntil("BracketRight", /^Your hall/);
  expect(await ada.ear.ask("Slash")).toBe("Entering your hall.");
  await ada.ear.hear(/Warden sheltered/);
  expect(await ada.ear.ask("KeyH")).toBe("Your hall, sheltering 1 warden.");
  expect(await ada.ear.ask("KeyB")).toBe("Turn out.");
  await ada.ear.askUntil("KeyJ", /^Your warden.*carrying 1 gem/, 200);
  expect(stage.errors).toEqual([]);
});
