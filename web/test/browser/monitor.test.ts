import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { violations } from "./by_ear";
import { eventually, press, scratchFolder, textOf } from "./harness";
import { playByJson } from "./json_player";
import { useStage } from "./stage";

const stage = useStage();
const account = { name: "Xscriptx", password: "correct horse" };

const logInPlayer = async (page: Page, fields: object) => (await playByJson(page, { type: "login", ...fields }))[0];

async function logIn(page: Page, password: string): Promise<void> {
  await page.getByLabel("Your name").fill("ada");
  await page.getByLabel("password").fill(password);
  await press(page, "Log in");
}

const rowsOf = (page: Page, id: string) => page.locator(`#${id} tbody tr`).allInnerTexts();

test("the monitor is closed to players, shows a name as text, and inspects and commands a live world", async () => {
  const folder = scratchFolder();
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  const flags = ["--data", data, "--monitor", passwordFile];
  await stage.serve(flags);
  expect(statSync(passwordFile).mode & 0o777).toBe(0o600);
  const password = readFileSync(passwordFile, "utf8").trim();
  const page = await stage.open();
  await page.goto(`${stage.server.url}monitor`);
  expect(await violations(page)).toEqual([]);

  const { player, token } = await logInPlayer(page, { ...account, create: true });
  for (const secret of [account.password, String(token)]) {
    await page.reload();
    await logIn(page, secret);
    await eventually(() => textOf(page, "trouble")).toBe("That is not the monitor's password.");
    expect(await page.locator("#views").isVisible()).toBe(false);
  }

  // No login can choose such a name, so it is written into the accounts file.
  expect((await logInPlayer(page, { ...account, name: "<script>", create: true })).reason).toMatch(/name/);
  await logIn(page, password);
  await eventually(() => textOf(page, "players")).toContain(account.name);
  await stage.server.stop();
  await eventually(() => textOf(page, "trouble")).toContain("Log in again");
  for (const file of readdirSync(data).filter((name) => name.startsWith("accounts")))
    writeFileSync(
      join(data, file),
      readFileSync(join(data, file), "latin1").replaceAll(/xscriptx/gi, "<script>"),
      "latin1",
    );
  await stage.serve(flags, stage.server.port);
  await logIn(page, password);
  await logInPlayer(page, { token });
  await eventually(() => rowsOf(page, "players")).toEqual([expect.stringMatching(/^\d+\t<script>\t\d+\t127.0.0.1$/)]);
  expect(await page.locator("script").count()).toBe(1);

  await eventually(() => textOf(page, "summary")).toMatch(/^Tick \d+, at [\d.]+ of 10 a second. Online: 1\./);
  await eventually(() => textOf(page, "phases")).toMatch(/A tick takes (?!0\.00)[\d.]+ ms.*rules/);
  await eventually(() => textOf(page, "bytes")).toContain("JSON replies");
  await page.getByLabel("Colour by").selectOption("player");
  await page.locator("#map rect").last().dispatchEvent("pointerdown");
  await eventually(() => textOf(page, "entities")).toMatch(/^Entities in region \d+, \d+: .*[1-9]/);
  await page.getByLabel("Pause updates").check();
  await eventually(async () => (await page.locator("#map rect").count()) - (await rowsOf(page, "regions")).length).toBe(
    0,
  );
  await page.getByLabel("Pause updates").uncheck();

  await page.locator("#players button").click();
  await eventually(() => textOf(page, "entities")).toContain(`Entities of player ${player}`);
  const chosen = page.locator("#entities tr", { hasText: "worker" }).first().getByRole("button");
  const id = await chosen.innerText();
  await chosen.click();
  await eventually(() => textOf(page, "subject")).toContain(`${id}: worker of player ${player}, at `);
  const before = await textOf(page, "subject");
  const [x, y] = (before?.match(/at ([\d.]+), ([\d.]+)\.$/) ?? [])
    .slice(1)
    .map((tiles) => Math.round(1000 * Number(tiles)));
  const summary = await textOf(page, "summary");
  await eventually(() => textOf(page, "summary")).not.toBe(summary);
  expect(await page.evaluate(() => document.activeElement?.textContent), "updates keep the focus").toBe(id);

  const send = async (sort: string, fields: string) => {
    await page.locator("#sort").selectOption(sort);
    await page.getByLabel("Fields, as JSON").fill(fields);
    await press(page, "Send it");
  };
  await send("command move", '{"<img src=x>": 1}');
  await eventually(() => textOf(page, "outcome")).toMatch(/^Not sent: .*<img src=x>/);
  await send("command move", JSON.stringify({ units: [id], to: [x, y + 4000] }));
  await eventually(() => textOf(page, "outcome")).toMatch(/^Commanded move as player \d+. It lands on tick \d+/);
  await eventually(() => textOf(page, "subject")).not.toBe(before);
  await eventually(() => textOf(page, "trace")).toMatch(/far, from/);
  expect(await violations(page)).toEqual([]);

  await send("message strike", '{"damage": 4000}');
  await eventually(() => textOf(page, "subject")).toBe(`There is no ${id}.`);
  expect(stage.errors).toEqual([]);
});

test("without --monitor there is no page, and no connection", async () => {
  await stage.serve();
  const page = await stage.open();
  expect((await page.request.get(`${stage.server.url}monitor`)).status()).toBe(404);
  await page.goto(`${stage.server.url}healthz`);
  const outcome = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const socket = new WebSocket(`ws://${location.host}/ws`, "myriad.monitor");
        socket.onopen = socket.onclose = ({ type }: Event) => resolve(type);
      }),
  );
  expect(outcome).toBe("close");
});
