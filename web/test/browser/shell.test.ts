// What the shell does for every page.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { listen } from "./by_ear";
import { everyPage, realmOn } from "./every_page";
import { built, eventually, myriad, scratchFolder, textOf } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

describe.each(everyPage)("$title", ({ flags, question }) => {
  test("shows and says an announcement, tells of a lost connection, and reconnects", async () => {
    const data = scratchFolder();
    const served = [...flags(), "--data", data];
    await stage.serve(served);
    const page = await stage.open();
    const player = await listen(page);
    await page.goto(stage.server.url);
    await realmOn(page);

    execFileSync(myriad, ["admin", "announce", "<b>Back soon</b>", "--data", data]);
    await player.hear(/<b>Back soon<\/b>/);
    expect(await textOf(page, "announcement")).toBe("<b>Back soon</b>");

    await stage.server.stop();
    await eventually(() => textOf(page, "trouble")).toContain("Not connected");
    await stage.serve(served, stage.server.port);
    await eventually(() => textOf(page, "trouble")).toBe("");
  });

  test("says that a browser has no WebGL2, and plays on", async () => {
    await stage.serve(flags());
    const page = await stage.open();
    await page.addInitScript(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (this: HTMLCanvasElement, sort: string) {
        return sort === "2d" ? getContext.call(this, sort) : null;
      } as typeof getContext;
    });
    await page.goto(stage.server.url);
    await page.getByText("needs WebGL2").waitFor();
    await realmOn(page);
    await page.keyboard.press(question.key);
    await eventually(() => textOf(page, "answers")).toMatch(question.answer);
    expect(stage.errors).toEqual([]);
  });
});

test.each([
  ["frontier", "drift", "a game on a map, but the server is running drift, which is in space"],
  ["drift", "frontier", "a game in space, but the server is running frontier, which is on a map"],
])("the page of %s says that it cannot show %s", async (shown, served, reason) => {
  await stage.serve(["--game", served, "--page", built(`page/${shown}`)]);
  const page = await stage.open();
  await page.goto(stage.server.url);
  await eventually(() => textOf(page, "trouble")).toContain(reason);
  expect(stage.errors).toEqual([]);
});

test("a page with no lobby takes a link to the lobby into the world", async () => {
  await stage.serve(["--game", "drift"]);
  const page = await stage.open();
  await listen(page);
  await page.goto(`${stage.server.url}#lobby`);
  await realmOn(page);
  expect(page.url()).toBe(stage.server.url);
  expect(stage.errors).toEqual([]);
});
