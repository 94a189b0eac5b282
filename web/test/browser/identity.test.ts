// Players keep who they are. The picture is off, since nothing here looks at it.
import { execFileSync } from "node:child_process";
import type { BrowserContext, Page } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { listen, violations } from "./by_ear";
import { Account, everyPage, expectRealm, realmOn } from "./every_page";
import { eventually, launchWithProfile, myriad, openIn, scratchFolder, textOf } from "./harness";
import { playByJson } from "./json_player";
import { useStage } from "./stage";

const stage = useStage();
const sancho = { Name: "Sancho", Password: "correct horse" };

async function newWindow(context?: BrowserContext) {
  const page = await (context ? openIn(context, stage.errors) : stage.open());
  await listen(page);
  return { page, account: new Account(page) };
}

async function visit(context?: BrowserContext, prepare?: (page: Page) => Promise<unknown>) {
  const opened = await newWindow(context);
  await prepare?.(opened.page);
  await opened.page.goto(stage.server.url);
  return opened;
}

/** Asks as someone in another browser, and returns the last answer. */
async function askElsewhere(...requests: Parameters<typeof playByJson>[1][]) {
  const page = await stage.browser.newPage();
  await page.goto(`${stage.server.url}healthz`);
  return (await playByJson(page, ...requests)).at(-1) ?? { type: "none" };
}

const createSancho = () => askElsewhere({ type: "login", name: sancho.Name, password: sancho.Password, create: true });
const admin = (data: string, ...args: string[]) =>
  execFileSync(myriad, ["admin", ...args, "--data", data], { encoding: "utf8" });
const loginsAccepted = async () =>
  (await (await fetch(`${stage.server.url}metrics`)).text()).match(/^myriad_logins_total (\d+)/m)?.[1];

async function restart(flags: string[]): Promise<void> {
  await stage.server.stop();
  await stage.serve(flags, stage.server.port);
}

describe.each(everyPage)("in $title", ({ flags, keep }) => {
  test("a guest and a named player close the browser, the server restarts, and the link brings them back", async () => {
    const [profile, served] = [scratchFolder(), [...flags(), "--data", scratchFolder()]];
    await stage.serve(served);
    let browser = await launchWithProfile(profile);
    onTestFinished(() => browser.close());
    const comeBack = async () => {
      await browser.close();
      await restart(served);
      browser = await launchWithProfile(profile);
      return visit(browser);
    };
    const realm = await realmOn((await visit(browser)).page);

    const guest = await comeBack();
    await expectRealm(guest.page, realm);
    await guest.account.shown().toBe("Guest");
    await guest.account.register(keep, "Sancho");

    const named = await comeBack();
    await expectRealm(named.page, realm);
    await named.account.shown().toBe("Sancho");
    expect(stage.errors).toEqual([]);
  });

  test("a wrong password leaves the game running, and the right one shows nothing of the guest's", async () => {
    await stage.serve(flags());
    const { player } = await createSancho();
    const { page, account } = await visit();
    const guest = await realmOn(page);
    const whisper = (text: string) =>
      askElsewhere({ type: "login" }, { type: "say", to: "player", player: String(guest.player), text });
    await whisper("the gold is under the oak");
    await eventually(() => textOf(page, "chat")).toContain("under the oak");

    await account.open();
    await account.press("Log in");
    await account.enter({ ...sancho, Password: "wrong horse" });
    await account.said().toBe("Wrong name or password");
    expect(await violations(page)).toEqual([]);
    await page.keyboard.press("Escape");
    await account.panel.waitFor({ state: "hidden" });
    await whisper("are you still there");
    await eventually(() => textOf(page, "chat")).toContain("still there");
    const tick = () =>
      page.evaluate(
        () =>
          window.frontier?.status?.tick ?? window.game?.tick ?? Reflect.get(window.drift.world.tracker, "last").tick,
      );
    await eventually(tick).toBeGreaterThan(await tick());

    const draft = page.locator("#chat input");
    await draft.evaluate((input: HTMLInputElement) => input.setRangeText("half a thought"));
    await account.open();
    await account.press("Log in");
    await account.change(() => account.enter(sancho));
    expect((await realmOn(page)).player).toBe(Number(player));
    expect(await page.content()).not.toContain("under the oak");
    expect(await draft.inputValue()).toBe("");

    await account.open();
    await account.change(() => account.press("Log out"));
    await account.said().toBe("Logged out");
    expect(await violations(page)).toEqual([]);
    await account.change(() => account.press(`Play as Guest ${guest.player}`));
    await expectRealm(page, guest);
    expect(stage.errors).toEqual([]);
  });
});

test('"Log in" and then "Create account" keeps the realm, and the password can be changed', async () => {
  await stage.serve();
  const { page, account } = await visit();
  const realm = await realmOn(page);
  const hints = () =>
    account.panel
      .locator("[autocomplete]")
      .evaluateAll((all) => all.map((input) => input.getAttribute("autocomplete")));
  await account.open();
  expect(await violations(page)).toEqual([]);
  await account.press("Log in");
  expect(await hints()).toEqual(["username", "current-password"]);
  await account.press("Create account");
  expect(await hints()).toEqual(["username", "new-password"]);
  await account.enter({ ...sancho, Name: "S".repeat(300) });
  await account.said().toMatch(/name/i);
  await account.enter(sancho);
  await account.shown().toBe("Sancho");
  await expectRealm(page, realm);

  const other = await visit();
  await realmOn(other.page);
  await other.account.open();
  await other.account.press("Log in");
  await other.account.change(() => other.account.enter(sancho));
  await other.account.shown().toBe("Sancho");

  await account.open();
  await account.press("Change password");
  expect(await hints()).toEqual(["username", "current-password", "new-password"]);
  await account.enter({ "Current password": "wrong horse", "New password": "battery staple" });
  await account.said().toBe("Wrong password");
  expect(await violations(page)).toEqual([]);
  await other.account.change(() => account.enter({ "Current password": sancho.Password }));
  await account.said().toBe("Your password has been changed");
  await page.reload();
  await account.shown().toBe("Sancho");

  await other.account.said().toBe("Logged out");
  await other.account.press("Log in");
  await other.account.enter(sancho);
  await other.account.said().toBe("Wrong name or password");
  await other.account.change(() => other.account.enter({ Password: "battery staple" }));
  await expectRealm(other.page, realm);
  expect(stage.errors).toEqual([]);
});

test("windows share a player until one chooses another, and a guest is lost only after a question", async () => {
  await stage.serve();
  const browser = await stage.browser.newContext();
  const [one, two] = [await newWindow(browser), await newWindow(browser)];
  await Promise.all([one, two].map(({ page }) => page.goto(stage.server.url)));
  const first = await realmOn(one.page);
  expect((await realmOn(two.page)).player).toBe(first.player);

  await two.account.open();
  await two.account.change(() => two.account.press("Play as a new guest"));
  const second = await realmOn(two.page);
  expect(second.player).not.toBe(first.player);
  await one.page.reload();
  await expectRealm(one.page, first);

  await two.account.open();
  for (const loss of ["Log out", `Forget Guest ${first.player}`]) {
    await two.account.press(loss);
    await two.page.getByRole("heading", { name: /^Lose Guest \d+ for good/ }).waitFor();
    await two.page.keyboard.press("Enter");
  }
  await two.account.change(() => two.account.press("Log out", "Log out for good"));
  await two.account.said().toBe("Logged out");
  expect(await two.account.panel.locator(".login b").allTextContents()).toEqual([`Guest ${first.player}`]);
  expect(stage.errors).toEqual([]);
});

test("a revoked token is explained, and makes no guest", async () => {
  const data = scratchFolder();
  await stage.serve(["--data", data]);
  const browser = await stage.browser.newContext();
  const before = await visit(browser);
  const realm = await realmOn(before.page);
  await before.account.register("Keep this realm", "Sancho");
  await before.page.close();
  const [password] = JSON.parse(admin(data, "reset-password", "Sancho", "--json")).secrets;

  const { page, account } = await visit(browser);
  await account.said().toContain("This server does not know Sancho");
  for (const _ of [1, 2, 3]) await page.keyboard.press("Escape");
  await account.panel.waitFor();
  expect(await violations(page)).toEqual([]);
  expect(await loginsAccepted()).toBe("1");
  await account.press("Log in as Sancho");
  await account.change(() => account.enter({ Password: password }));
  await expectRealm(page, realm);
  expect(stage.errors).toEqual([]);
});

test("each world that is served at one address keeps its own guest", async () => {
  const worlds = ["1", "2"].map((seed) => ["--seed", seed, "--data", scratchFolder()]);
  await stage.serve(worlds[0]);
  const { page, account } = await visit();
  const first = await realmOn(page);
  await account.change(() => restart(worlds[1]));
  await account.said().toContain(`This server does not know Guest ${first.player}`);
  await account.change(() => account.press("Play as a new guest"));
  const second = await realmOn(page);

  for (const [nth, realm] of [first, second].entries()) {
    await account.change(() => restart(worlds[nth]));
    await expectRealm(page, realm);
    expect(await page.evaluate(() => window.frontier.status?.seed)).toBe(String(nth + 1));
  }
});

test("a token that an earlier page left in its window outlasts that window", async () => {
  await stage.serve();
  const { token, player } = await askElsewhere({ type: "login" });
  const browser = await stage.browser.newContext();
  const { page } = await visit(browser, async (earlier) => {
    await earlier.goto(`${stage.server.url}healthz`);
    await earlier.evaluate((kept) => sessionStorage.setItem("myriad.token", kept), String(token));
  });
  expect((await realmOn(page)).player).toBe(Number(player));
  await page.close();
  expect((await realmOn((await visit(browser)).page)).player).toBe(Number(player));
});

test("where nothing can be stored, a guest is warned, and can still reload and log in", async () => {
  await stage.serve();
  await createSancho();
  const { page, account } = await visit(undefined, (blocked) =>
    blocked.addInitScript(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("storage is blocked", "SecurityError");
      };
    }),
  );
  const guest = await realmOn(page);
  await page.getByText("it will forget you when this tab closes").waitFor();
  await account.press("Log in");
  await account.change(() => account.enter(sancho));
  await account.shown().toBe("Sancho");
  await account.open();
  await account.change(() => account.press(`Play as Guest ${guest.player}`));
  await expectRealm(page, guest);
  expect(stage.errors).toEqual([]);
});
