// What a game's author has: an installed engine, a shell in the game's folder, `dev`, and a browser.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder, until } from "./serving.mjs";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
const { chromium } = createRequire(join(checkout, "web/package.json"))("playwright-core");

export function attempt(cwd, command, ...args) {
  return new Promise((resolve) => {
    execFile(command, args.map(String), { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      resolve({ code: error ? error.code : 0, stdout, printed: stdout + stderr });
    });
  });
}

export async function succeed(cwd, command, ...args) {
  const { code, stdout, printed } = await attempt(cwd, command, ...args);
  assert.equal(code, 0, `${command} ${args.join(" ")}: ${printed}`);
  return stdout;
}

/** Installs the engine apart from the checkout, and puts it first on the path. */
export async function install() {
  const prefix = scratchFolder();
  await succeed(checkout, "cmake", "--install", "build/release", "--prefix", prefix);
  process.env.PATH = `${prefix}/bin:${process.env.PATH}`;
  return prefix;
}

export function edit(file, ...changes) {
  let text = readFileSync(file, "utf8");
  for (const [before, after] of changes) {
    assert.equal(text.split(before).length, 2, `${file} must hold this once:\n${before}`);
    text = text.replace(before, () => after);
  }
  writeFileSync(file, text);
}

/** A program that prints its page's address. It is stopped with the test. */
export async function start(t, cwd, command, ...args) {
  const env = { ...process.env, XDG_DATA_HOME: scratchFolder() };
  const child = spawn(command, [...args, "--port", "0"], { cwd, env });
  const ended = once(child, "close");
  const running = {
    printed: "",
    stop() {
      child.kill();
      return ended;
    },
    /** Waits for what it prints in answer to a change. */
    async answerTo(change) {
      const from = running.printed.length;
      change();
      await until("dev to answer", () => /^(Loaded|Not loaded|Not started).*\n/m.test(running.printed.slice(from)));
      return running.printed.slice(from);
    },
  };
  t.after(running.stop);
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (piece) => (running.printed += piece));
  const address = () => running.printed.match(/Open (http\S+)\n/)?.[1];
  await until("the address", () => address() ?? (child.exitCode !== null || running.printed.includes("Not started")));
  assert.ok(address(), running.printed);
  return Object.assign(running, { url: address() });
}

/** Software drawing is slow, so the window has few pixels and few frames. */
export async function openPage(t, url) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 640, height: 480 }, deviceScaleFactor: 0.4 });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(() => {
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (draw) => setTimeout(request, 300, draw);
  });
  await page.goto(url);
  return page;
}

export const onPage = (page, condition, argument) => page.waitForFunction(condition, argument, { polling: 50 });

/** Walks the starter game's hero from gem to gem until the condition holds on the page. */
export async function huntGems(page, condition) {
  await onPage(page, () => window.game?.me);
  const hunting = await page.evaluate(() =>
    setInterval(() => {
      const { me } = window.game;
      const gap = (thing) => Math.hypot(thing.x - me.x, thing.y - me.y);
      const gems = window.game.things().filter((thing) => thing.kind === "gem");
      window.game.send({ type: "walk", to: gems.sort((a, b) => gap(a) - gap(b))[0]?.at ?? [9000, 9000] });
    }, 300),
  );
  await onPage(page, condition);
  await page.evaluate((timer) => clearInterval(timer), hunting);
}

/** Presses a key as a player would, and waits for the avatar to answer it. */
export async function walkEast(page) {
  await onPage(page, () => window.game?.me);
  const from = await page.evaluate(() => window.game.me.x);
  await page.locator("#world").focus();
  await page.keyboard.down("ArrowRight");
  await onPage(page, (x) => window.game.me.x > x + 0.5, from);
  await page.keyboard.up("ArrowRight");
}
