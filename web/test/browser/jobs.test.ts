import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { violations } from "./by_ear";
import { Account } from "./every_page";
import { eventually, joined, myriad, press, scratchFolder, statusOf, unitsOn } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

async function metric(name: string): Promise<number> {
  const text = await (await fetch(`${stage.server.url}metrics`)).text();
  return Number(text.match(new RegExp(`^myriad_${name} (.*)$`, "m"))?.[1]);
}

test("a page opts in, votes on jobs beside two native helpers, and keeps playing", async () => {
  const config = join(scratchFolder(), "server.toml");
  const jobs = { trials: 1, sample_percent: 0, least_microseconds: 0, answer_ms: 30_000, deadline_ms: 30_000 };
  writeFileSync(config, stringify({ jobs }));
  await stage.serve(["--config", config, "--fog", "open"]);
  const { page, player } = await stage.visit();
  const url = `ws://127.0.0.1:${stage.server.port}/ws`;
  const bots = spawn(myriad, ["bots", "--url", url, "--count", "2", "--seconds", "600", "--jobs"], { stdio: "ignore" });
  onTestFinished(() => void bots.kill());
  const said = () => eventually(() => page.locator("#dialog [role=status]").textContent());
  const cap = page.getByRole("combobox", { name: "Processor time to give" });
  const openSetting = async () => {
    await page.locator("#menu").click();
    await press(page, "Help the server");
  };

  await openSetting();
  await said().toBe("You are not helping.");
  await cap.focus();
  await page.keyboard.press("End");
  await said().toContain("a guest cannot help; register first");
  await press(page, "Done");
  await eventually(() => metric("helpers")).toBe(2);
  expect(await metric("jobs_accepted_total"), "two are no quorum").toBe(0);

  await new Account(page).register("Keep this realm", "Sancho");
  await openSetting();
  await said().toBe("You are helping, and your answers count.");
  await eventually(() => metric("jobs_accepted_total")).toBeGreaterThan(2);
  await eventually(() => page.locator("#dialog").textContent()).toMatch(/opened: [1-9]/);
  expect(await violations(page)).toEqual([]);
  await press(page, "Done");

  await page.keyboard.press("Comma");
  await page.locator("#minimap").click({ button: "right", position: { x: 20, y: 20 } });
  const isMarching = async () =>
    (await unitsOn(page)).some((unit) => unit.owner === player && unit.activity === "move");
  await eventually(isMarching).toBe(true);
  await eventually(async () => (await statusOf(page))?.checksums).toBeGreaterThan(0);
  expect((await statusOf(page))?.mismatches).toBe(0);

  await page.reload();
  expect(await joined(page)).toBe(player);
  await openSetting();
  await said().toBe("You are helping, and your answers count.");
  await cap.selectOption("0");
  await eventually(() => metric("helpers")).toBe(2);
  expect(await metric("helpers_excluded_total"), "WebAssembly answers as the server would").toBe(0);
  expect(stage.errors).toEqual([]);
});
