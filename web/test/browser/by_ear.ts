// What a player who cannot see has of a page: its live regions, the name of what has the focus, and the keys.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { patienceMs } from "./harness";

interface Utterance {
  text: string;
  /** From #answers, and not #reports. */
  answer: boolean;
  at: number;
}

export class Listener {
  readonly heard: Utterance[] = [];

  constructor(private readonly page: Page) {}

  /** Presses a key, and returns the answer. */
  async ask(key: string): Promise<string> {
    const from = this.heard.length;
    await this.page.keyboard.press(key);
    const answer = () => this.heard.slice(from).find((utterance) => utterance.answer)?.text;
    await expect.poll(answer, { timeout: patienceMs, interval: 10, message: `an answer to ${key}` }).toBeDefined();
    return answer() ?? "";
  }

  /** Presses a key again and again, until the answer matches. */
  async askUntil(key: string, wanted: RegExp, interval = 10): Promise<string> {
    await expect.poll(() => this.ask(key), { timeout: patienceMs, interval }).toMatch(wanted);
    return this.heard.filter(({ text }) => wanted.test(text)).at(-1)?.text ?? "";
  }

  /** Waits until it has been said. */
  async hear(wanted: RegExp): Promise<void> {
    const all = () => this.heard.map(({ text }) => text).join("\n");
    await expect.poll(all, { timeout: patienceMs, interval: 50 }).toMatch(wanted);
  }

  /** Presses Tab until the focus is on something of that name. */
  async tabTo(name: string): Promise<void> {
    const next = async () => {
      await this.page.keyboard.press("Tab");
      return this.page.evaluate(() => {
        const focused = document.activeElement;
        return focused === document.body ? "" : (focused?.ariaLabel ?? focused?.textContent);
      });
    };
    await expect.poll(next, { timeout: patienceMs, interval: 1 }).toMatch(new RegExp(`^${name}`));
  }

  async choose(name: string): Promise<void> {
    await this.tabTo(name);
    await this.page.keyboard.press("Enter");
  }
}

/** Call it before the page is opened. The picture is turned off, and what a modal dialog makes inert is not heard. */
export async function listen(page: Page): Promise<Listener> {
  const listener = new Listener(page);
  await page.exposeFunction("hearUtterance", (utterance: Utterance) => listener.heard.push(utterance));
  await page.addInitScript(() => {
    if (!localStorage.getItem("myriad.ear")) localStorage.setItem("myriad.ear", '{"picture":"off"}');
    const { hearUtterance } = window as unknown as { hearUtterance(utterance: Utterance): void };
    new MutationObserver((changes) => {
      for (const { target, addedNodes } of changes) {
        if (!(target instanceof HTMLElement) || !target.ariaLive) continue;
        if (document.querySelector("dialog[open]") && !target.closest("dialog[open]")) continue;
        for (const { textContent } of addedNodes)
          hearUtterance({ text: textContent ?? "", answer: target.ariaLive === "assertive", at: performance.now() });
      }
    }).observe(document, { subtree: true, childList: true });
  });
  return listener;
}

/** What axe-core finds wrong with the page as it is now, under all of its default rules. */
export async function violations(page: Page): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window)))
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  return page.evaluate(async () => {
    const found = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
    return found.violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  });
}
