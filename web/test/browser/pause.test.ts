import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { listen } from "./by_ear";
import { everyPage, realmOn } from "./every_page";
import { eventually, scratchFolder, textOf } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

test.each(everyPage)("$title shows and says that a full disk has paused the world", async ({ flags }) => {
  await stage.serve([...flags(), "--data", scratchFolder()]);
  const limitFiles = (bytes: string) => execFileSync("prlimit", [`--pid=${stage.server.pid}`, `--fsize=${bytes}:`]);
  const page = await stage.open();
  const player = await listen(page);
  await page.goto(stage.server.url);
  await realmOn(page);

  limitFiles("1");
  await player.hear(/The server has paused the world\./);
  await page.reload();
  await page.locator("#speed").getByText("The server has paused the world").waitFor();

  limitFiles("unlimited");
  await eventually(() => textOf(page, "speed")).not.toContain("paused");
  await realmOn(page);
  expect(stage.errors).toEqual([]);
});
