import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { listen } from "./by_ear";
import { everyPage, realmOn } from "./every_page";
import { eventually, scratchFolder } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

test.each(everyPage)("$title shows in one line, and says, that a full disk has paused the world", async ({ flags }) => {
  await stage.serve([...flags(), "--data", scratchFolder()]);
  const limitFiles = (bytes: string) => execFileSync("prlimit", [`--pid=${stage.server.pid}`, `--fsize=${bytes}:`]);
  const page = await stage.open();
  const player = await listen(page);
  await page.goto(stage.server.url);
  await realmOn(page);
  const aboutThePause = () =>
    eventually(() => page.locator("#notices p:visible", { hasText: /paused|running/ }).allTextContents());

  limitFiles("1");
  await player.hear(/The world is paused: the server cannot save it/);
  await aboutThePause().toEqual([expect.stringContaining("cannot save it")]);
  await page.reload();
  await aboutThePause().toEqual([expect.stringContaining("cannot save it")]);

  limitFiles("unlimited");
  await aboutThePause().toEqual(["The world is running again."]);
  await realmOn(page);
  expect(stage.errors).toEqual([]);
});
