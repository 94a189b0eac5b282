import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { violations } from "./by_ear";
import { Account } from "./every_page";
import { eventually, joined, launch, myriad, open, patienceMs, serve, unitsOn } from "./harness";

test("an invited guest registers, outlasts a restart, and logs in again", { timeout: 4 * patienceMs }, async () => {
  const data = mkdtempSync(join(tmpdir(), "myriad-page-"));
  const flags = ["--data", data, "--sign-up", "invite"];
  const admin = (...args: string[]) =>
    JSON.parse(execFileSync(myriad, ["admin", ...args, "--data", data, "--json"], { encoding: "utf8" }));
  let server = await serve([...flags]);
  const browser = await launch();
  onTestFinished(async () => {
    await browser.close();
    await server.stop();
    rmSync(data, { recursive: true });
  }, patienceMs);
  const errors: string[] = [];
  const page = await open(browser, errors);
  const account = new Account(page);

  await page.goto(server.url);
  await account.said().toContain("need an invite code");
  expect(await violations(page)).toEqual([]);
  await account.change(() => account.enter({ "Invite code": admin("invite").secrets[0] }));
  const player = await joined(page);

  await account.open();
  await account.press("Keep this realm");
  await page.keyboard.type("Sancho");
  await account.enter({ Password: "correct horse" });
  await account.shown().toBe("Sancho");
  expect(await page.locator("#selected").textContent(), "typing H selects nothing").toBe("Nothing selected");
  admin("announce", "<b>Back soon</b>");
  await eventually(() => page.locator("#announcement").textContent()).toBe("<b>Back soon</b>");
  expect(errors).toEqual([]);

  await server.stop();
  await eventually(() => page.locator("#trouble").textContent()).toContain("Not connected");
  await page.keyboard.press("Comma");
  await page.locator("#minimap").click({ button: "right", position: { x: 20, y: 20 } });
  server = await serve(flags, server.port);
  await eventually(async () => (await fetch(`${server.url}metrics`)).text()).toContain("commands_accepted_total 1\n");
  await eventually(async () => (await unitsOn(page)).some(({ activity }) => activity === "move")).toBe(true);

  await account.open();
  await account.change(() => account.press("Log out"));
  await account.said().toBe("Logged out");
  await account.press("Log in");
  await account.change(() => account.enter({ Name: "Sancho", Password: "correct horse" }));
  expect(await joined(page)).toBe(player);

  admin("kick", "sancho", "--reason", "tilting");
  await account.said().toBe("Kicked by the operator: tilting");
});
