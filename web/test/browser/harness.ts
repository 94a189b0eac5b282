// A real server and a real Chromium. Nothing here waits for a fixed time, since the machine may be busy.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";

export const patienceMs = 90_000;

export const myriad = fileURLToPath(new URL("../../../build/release/myriad", import.meta.url));

export interface Server {
  url: string;
  port: number;
  stop(): Promise<void>;
}

export async function serve(flags: string[] = [], port = 0): Promise<Server> {
  const child = spawn(myriad, ["serve", "--json", "--threads", "1", "--port", String(port), ...flags]);
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const closed = once(child, "close");
  const failed = closed.then(() => Promise.reject(new Error(`the server stopped: ${log}`)));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  const stop = async () => {
    child.kill();
    await closed;
  };
  return { ...JSON.parse(line), stop };
}

export function launch(): Promise<Browser> {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
}

/** A window of its own, whose errors go into `errors`. Software drawing is slow, so it has few pixels and frames. */
export async function open(browser: Browser, errors: string[]): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 720, height: 540 }, deviceScaleFactor: 0.5 });
  page.setDefaultTimeout(patienceMs);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => window.setTimeout(() => request(draw), 150);
  });
  return page;
}

/** Waits until the page is drawing its own army, and returns its player. */
export async function joined(page: Page): Promise<number> {
  const player = await page.waitForFunction(() => {
    const { cast, selection, renderer } = window.frontier ?? {};
    return cast?.ownedBy(selection.player).length > 0 && renderer.info.render.calls > 0 && selection.player;
  });
  return (await player.jsonValue()) as number;
}

/** The units that the page draws, each with the pixel of its body. */
export function unitsOn(page: Page) {
  return page.evaluate(() =>
    [...window.frontier.cast.actors.values()].map(({ latest: { id, kind, owner, x, y, activity } }) => {
      return { id: String(id), kind, owner, x, y, activity, pixel: window.frontier.camera.toScreen({ x, y }, 0.55) };
    }),
  );
}
