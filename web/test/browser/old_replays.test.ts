import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { built, eventually, myriad, press, scratchFolder, statusOf } from "./harness";
import { useStage } from "./stage";

const stage = useStage();

/** A copy in which one field has another name, which makes other rules. */
function withOtherRules(file: string, copy: string): string {
  const code = readFileSync(file, "latin1");
  expect(code.includes("scout_chosen_at")).toBe(true);
  writeFileSync(copy, code.replaceAll("scout_chosen_at", "scout_picked_at"), { encoding: "latin1", mode: 0o755 });
  return copy;
}

test("a replay that the server kept from before an upgrade plays every tick", async () => {
  const [release, data] = [scratchFolder(), scratchFolder()];
  const old = withOtherRules(myriad, join(release, "myriad"));
  withOtherRules(built("page/frontier/myriad-client.wasm"), join(release, "myriad-client.wasm"));
  const file = join(data, "replays", "old.replay");
  mkdirSync(join(data, "replays"));
  execFileSync(old, ["sim", "--scenario", "battle", "--units", "50", "--ticks", "190", "--record", file]);
  const flags = ["--delivery", "lockstep", "--data", data];
  const server = spawn(old, ["serve", "--port", "0", "--page", release, ...flags]);
  onTestFinished(() => void server.kill());
  await once(server.stdout, "data");
  server.kill();
  await once(server, "close");

  await stage.serve(flags);
  const page = await stage.open();
  await page.goto(`${stage.server.url}#replay=old.replay`);
  await press(page, "Pause");
  await page.getByLabel("Position").fill("37");
  const played = JSON.parse(execFileSync(myriad, ["replay", file, "--tick", "37", "--json"], { encoding: "utf8" }));
  expect(played).toMatchObject({ tick: 37, rules: "kept" });
  await eventually(() => statusOf(page)).toMatchObject({ tick: 37, hash: played.hash });
  expect(await page.getByText("not exact").count()).toBe(0);
  expect(stage.errors).toEqual([]);
});
