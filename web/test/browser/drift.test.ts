import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { expect, test } from "vitest";
import type { Message } from "../../src/net/messages";
import { slices } from "../../src/space/viewports";
import { listen, violations } from "./by_ear";
import { Account } from "./every_page";
import { eventually, press, scratchFolder, textOf } from "./harness";
import { useStage } from "./stage";

const stage = useStage();
const ticksForTwoLoads = 180;
const ticksOfSteadyAim = 90;

/** The shipped system, but with quick miners, few rocks, and no ships but frail drones. */
function quickDrift(rules = {}, drone = {}, count = 6): string[] {
  type Entry = Record<string, unknown>;
  const shipped = readFileSync(new URL("../../../games/drift/balance.toml", import.meta.url), "utf8");
  const balance = parse(shipped) as Record<string, Entry[]> & { rules: Entry; start: Entry };
  const change = (name: string, values: Entry) =>
    Object.assign(balance.hulls.find((hull) => hull.name === name) ?? {}, values);
  Object.assign(balance.rules, { belt_metres: 1800, gun_range: 5000, replace_seconds: 1, rock_ore: 100_000 }, rules);
  change("miner", { speed: 600, thrust: 600, mining: 60 });
  change("drone", { health: 1, ...drone });
  for (const site of balance.sites) if (site.rocks) site.rocks = 6;
  balance.factions = [
    { name: "Raiders", pirate: true, dues: 0, wings: [{ hull: "drone", count, duty: "defend", site: "Haven" }] },
  ];
  const file = join(scratchFolder(), "quick.toml");
  writeFileSync(file, stringify(balance));
  return ["--game", "drift", "--balance", file];
}

test("a pilot flies, orders mining, and comes back after a restart to more ore", async () => {
  const flags = [...quickDrift({ beam_range: 4000, dock_range: 6000 }), "--data", scratchFolder()];
  await stage.serve(flags);
  const page = await stage.open();
  const { keyboard } = page;
  await page.goto(stage.server.url);
  const account = new Account(page);
  await eventually(() => textOf(page, "ship")).toContain("Near Haven");
  await account.register("Keep this company", "Ripley");
  await eventually(() => page.evaluate(() => window.drift.picture?.renderer.info.render.triangles)).toBeGreaterThan(0);

  await keyboard.down("KeyS");
  await eventually(() => textOf(page, "ship")).toMatch(/Speed [1-9]\d+ m/);
  await keyboard.up("KeyS");

  const ask = (request: Message) => page.evaluate((asked) => window.drift.shell.connection.ask(asked), request);
  const camera = async (on: unknown, x: number) =>
    (await ask({ type: "camera", on, offset: { x, y: 0, z: 0 } })).reason;
  const declare = (declared: typeof slices) => ask({ type: "viewports", slices: declared, lines: 1080, degrees: 60 });
  expect(await camera("0", 30_000)).toContain("the limit is 20000");
  expect(await camera(await page.evaluate(() => window.drift.world.station?.id), 0)).toContain("not a body of yours");
  expect((await declare([slices[0], slices[2]])).reason).toContain("slices[1].near");
  expect((await declare([...slices, ...slices])).reason).toContain("slices");
  expect((await declare(slices)).type).toBe("done");

  await keyboard.press("KeyO");
  await page.getByLabel("Miner 2", { exact: true }).check();
  await press(page, "Mine and haul");
  await eventually(() => textOf(page, "dialog")).toContain("mining");
  await keyboard.press("Escape");
  const stored = () => page.evaluate(() => window.drift.world.company.stores[0]?.amount ?? 0);
  const before = await stored();
  await account.open();
  await account.change(() => account.press("Log out"));
  await account.press("Log in");

  await stage.server.stop();
  await stage.serve(flags, stage.server.port);
  const ticks = async () =>
    Number((await (await fetch(`${stage.server.url}metrics`)).text()).match(/^myriad_ticks_total (\d+)/m)?.[1]);
  await eventually(ticks).toBeGreaterThan(ticksForTwoLoads);
  await account.change(() => account.enter({ Name: "Ripley", Password: "correct horse" }));
  await eventually(() => textOf(page, "credits")).toBe("500 credits");
  const onReturn = await stored();
  expect(onReturn).toBeGreaterThan(before);
  await eventually(stored).toBeGreaterThan(onReturn);
  expect(stage.errors).toEqual([]);
});

test("a pilot turns to a target by hand and destroys it, with the autopilot off throughout", async () => {
  // Drones that hardly move stay where the pilot can see them.
  await stage.serve(quickDrift({}, { speed: 1 }, 16));
  const page = await stage.open();
  const { keyboard } = page;
  const ear = await listen(page);
  await page.goto(stage.server.url);
  await ear.hear(/Near Haven/);
  await eventually(() => page.evaluate(() => window.drift.world.contacts("hostile").length)).toBe(16);

  const sight = () =>
    page.evaluate(() => {
      const { me, target, autopilot } = window.drift.world;
      if (!me || !target) return undefined;
      const nose = target.position.clone().set(1, 0, 0).applyQuaternion(me.facing);
      const degreesOff = (nose.angleTo(target.position) * 180) / Math.PI;
      return { id: target.id, degreesOff, autopilot, tick: window.drift.shell.status?.tick };
    });
  // Well outside the 10 degrees in which the guns aim themselves, and clear of the station, which a newcomer faces.
  await eventually(async () => {
    await ear.ask("KeyH");
    return (await sight())?.degreesOff;
  }).toBeGreaterThan(30);
  const chosen = await sight();

  await keyboard.down("KeyX");
  // A ship that tumbles also points at its target now and then, so the aim must hold.
  let aimedSince: number | undefined;
  await eventually(async () => {
    const { degreesOff = 180, tick = 0 } = (await sight()) ?? {};
    aimedSince = degreesOff < 5 ? (aimedSince ?? tick) : undefined;
    return tick - (aimedSince ?? tick);
  }).toBeGreaterThan(ticksOfSteadyAim);
  expect(await sight()).toMatchObject({ id: chosen?.id, autopilot: undefined });
  expect(await textOf(page, "credits")).toBe("500 credits");
  await keyboard.down("Space");
  await ear.hear(/Target destroyed/);
  await ear.hear(/Bounty of 25 credits for a drone/);
  expect(await page.evaluate(() => window.drift.world.ship?.orders.duty)).toBe("manual");
  expect(stage.errors).toEqual([]);
});

test("with no picture, a pilot finds the station, flies to it and docks, by keys and speech alone", async () => {
  await stage.serve(quickDrift());
  const page = await stage.open();
  const { keyboard } = page;
  const ear = await listen(page);
  await page.goto(stage.server.url);
  await ear.hear(/Near Haven/);
  expect(await page.locator("#world").isVisible()).toBe(false);
  await ear.askUntil("KeyN", /^Haven station/, 200);
  expect(await ear.ask("KeyL")).toBe("Asking to dock.");
  await ear.hear(/too far away/);
  expect(await violations(page), "in flight").toEqual([]);

  // A newcomer arrives facing the station, which would be no test.
  await keyboard.down("ArrowLeft");
  await ear.askUntil("KeyI", /, ([4-9]\d|1\d\d) (left|right)/, 50);
  await keyboard.up("ArrowLeft");

  const hold = (key: string, wanted: boolean) => (wanted ? keyboard.down(key) : keyboard.up(key));
  const flyByWords = async () => {
    const words = await ear.ask("KeyN");
    const turns = ["Left", "Right", "Up", "Down"].map((way) => {
      return { key: `Arrow${way}`, wanted: Number(words.match(new RegExp(`(\\d+) ${way}`, "i"))?.[1]) > 20 };
    });
    const isNear = words.includes("In docking range");
    for (const { key, wanted } of turns) await hold(key, wanted);
    await hold("KeyW", !isNear && turns.every(({ wanted }) => !wanted));
    if (isNear) await ear.ask("KeyL");
    return ear.heard.some(({ text }) => text === "Docked at Haven.");
  };
  await keyboard.down("Shift");
  await eventually(flyByWords).toBe(true);
  await keyboard.up("Shift");

  expect(await violations(page), "docked").toEqual([]);
  const screens = [
    ["KeyU"],
    ["KeyM"],
    ["KeyO"],
    ["Quote"],
    ["Slash"],
    ["Slash", "Sound and speech"],
    ["Slash", "Change keys"],
  ];
  for (const [key, then] of screens) {
    await keyboard.press(key);
    if (then) await ear.choose(then);
    await page.locator("#dialog").waitFor();
    expect(await violations(page), then ?? key).toEqual([]);
    await keyboard.press("Escape");
    await page.locator("#dialog").waitFor({ state: "hidden" });
  }
  await ear.choose("Guest");
  expect(await violations(page), "the account").toEqual([]);
  expect(stage.errors).toEqual([]);
});
