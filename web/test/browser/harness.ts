// A real server and a real Chromium. Nothing here waits for a fixed time, since the machine may be busy.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { type Browser, type BrowserContext, chromium, type Page } from "playwright-core";
import { parse, stringify } from "smol-toml";
import { expect, onTestFinished } from "vitest";

export const patienceMs = 90_000;
/** A walk from one realm to the next takes most of a minute even at full speed. */
export const marchMs = 3 * patienceMs;

export const built = (path: string) => fileURLToPath(new URL(`../../../build/${path}`, import.meta.url));
export const myriad = built("release/myriad");

export interface Server {
  url: string;
  port: number;
  pid?: number;
  stop(): Promise<void>;
}

export async function serve(flags: string[] = [], port = 0): Promise<Server> {
  const kept = flags.includes("--data") ? [] : ["--ephemeral"];
  const child = spawn(myriad, ["serve", "--json", "--threads", "1", "--port", String(port), ...kept, ...flags]);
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
  return { ...JSON.parse(line), pid: child.pid, stop };
}

// Software drawing is slow, so a window has few pixels and frames.
const smallWindow = { viewport: { width: 720, height: 540 }, deviceScaleFactor: 0.5 };

function launchOptions() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return { executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] };
}

export const launch = (): Promise<Browser> => chromium.launch(launchOptions());

/** A browser that keeps what it stores in `folder`, as a player's does. */
export const launchWithProfile = (folder: string): Promise<BrowserContext> =>
  chromium.launchPersistentContext(folder, { ...launchOptions(), ...smallWindow });

/** A window that shares no storage with any other. */
export const open = async (browser: Browser, errors: string[]): Promise<Page> =>
  openIn(await browser.newContext(smallWindow), errors);

/** Its errors go into `errors`. */
export async function openIn(context: BrowserContext, errors: string[]): Promise<Page> {
  const page = await context.newPage();
  page.setDefaultTimeout(patienceMs);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => window.setTimeout(() => request(draw), 500);
  });
  return page;
}

/** Waits until the page is drawing its own army and knows its realm, which arrive apart. Returns its player. */
export async function joined(page: Page): Promise<number> {
  const player = await page.waitForFunction(() => {
    const { realm } = window.frontier ?? {};
    if (!realm?.own.length || !window.frontierRenderer?.info.render.calls) return false;
    const isBriefed = realm.catalogue.settings.scenario === "battle" || (realm.treasury && realm.affairs);
    return isBriefed && realm.teams.viewer;
  });
  return (await player.jsonValue()) as number;
}

/** What the page draws, each with the pixel of its body. The south-east is first, since keyed ids have no fixed order. */
export async function unitsOn(page: Page) {
  const units = await page.evaluate(() =>
    [...window.frontier.tracker.actors.values()].map(({ latest: { id, kind, owner, x, y, activity } }) => {
      return { id: String(id), kind, owner, x, y, activity, pixel: window.frontier.camera.toScreen({ x, y }, 0.55) };
    }),
  );
  return units.sort((a, b) => b.y - a.y || b.x - a.x);
}

export const eventually = <T>(read: () => Promise<T>, timeout = patienceMs) =>
  expect.poll(read, { timeout, interval: 200 });
export const statusOf = (page: Page) => page.evaluate(() => window.frontier.status);
export const textOf = (page: Page, id: string) => page.locator(`#${id}`).textContent();
export const press = (page: Page, name: string) => page.getByRole("button", { name }).last().click();

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "myriad-page-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

type Entry = Record<string, unknown>;
type Balance = Record<string, Entry[]> & { realm: Entry };

/** Flags for the shipped balance, as `change` leaves it. */
export function balanceFlags(change: (balance: Balance) => void): string[] {
  const shipped = readFileSync(new URL("../../../games/frontier/balance.toml", import.meta.url), "utf8");
  const balance = parse(shipped) as Balance;
  change(balance);
  const file = join(scratchFolder(), "quick.toml");
  writeFileSync(file, stringify(balance));
  return ["--balance", file];
}

/** Everything is cheap, fast and short, and the start is strong. */
export function quickBalance(realm = {}): string[] {
  return balanceFlags((balance) => {
    for (const made of [...balance.units, ...balance.buildings, ...balance.deposits]) {
      if (made.ticks) made.ticks = 10;
      if (made.cost) made.cost = { wood: 5 };
      if (made.speed) made.speed = 4900;
      if (made.name === "knight") Object.assign(made, { damage: 200, health: 4000, supply: 1 });
    }
    balance.realm.units = [...(balance.realm.units as string[]), "knight", "knight"];
    Object.assign(balance.realm, { capture_ticks: 10 }, realm);
  });
}

/** Pixels on the middle row of a clear square of ground that is in sight, near the middle of the screen. */
export function openGround(page: Page, width: number) {
  return page.evaluate((side) => {
    const { tileMap, camera, landmarks } = window.frontier;
    const isClear = (x: number, y: number) =>
      (tileMap.tile(x, y) & 15) < 5 &&
      tileMap.visibility({ x, y }) === 255 &&
      landmarks.all().every((fixed) => Math.max(Math.abs(fixed.x - x), Math.abs(fixed.y - y)) > fixed.radius + 1);
    const square = (size: number) =>
      Array.from({ length: size * size }, (_, nth) => [nth % size, Math.floor(nth / size)]);
    const [[x, y]] = square(15)
      .sort(([a, b], [c, d]) => Math.hypot(a - 7, 2 * (b - 7)) - Math.hypot(c - 7, 2 * (d - 7)))
      .map(([east, south]) => [Math.floor(camera.focus.x) + east - 7.5, Math.floor(camera.focus.y) + south - 7.5])
      .filter(([left, top]) => square(side).every(([east, south]) => isClear(left + east, top + south)));
    const pixel = (east: number) => camera.toScreen({ x: x + east, y: y + (side - 1) / 2 });
    return { left: pixel(0), middle: pixel((side - 1) / 2), right: pixel(side - 1) };
  }, width);
}
