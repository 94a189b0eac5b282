// The three pages, as a test of what they share sees them.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { built, eventually, scratchFolder, textOf } from "./harness";

function folderOfPlay(): string {
  const folder = scratchFolder();
  cpSync(built("sdk/myriad.js"), join(folder, "myriad.js"));
  cpSync(built("wasm/myriad-client.wasm"), join(folder, "myriad-client.wasm"));
  writeFileSync(join(folder, "index.html"), '<!doctype html><script type="module" src="game.js"></script>');
  writeFileSync(
    join(folder, "game.js"),
    'import { play } from "./myriad.js"; window.game = play({ title: "Errand", avatar: "worker" });',
  );
  return folder;
}

export const everyPage = [
  { title: "Frontier", flags: () => [], keep: "Keep this realm", question: { key: "KeyH", answer: /^Your hall\.$/ } },
  {
    title: "Drift",
    flags: () => ["--game", "drift"],
    keep: "Keep this company",
    question: { key: "KeyI", answer: /^No target\.$/ },
  },
  {
    title: "play",
    flags: () => ["--page", folderOfPlay()],
    keep: "Keep this player",
    question: { key: "KeyQ", answer: /^At \d+, \d+/ },
  },
];

export interface Realm {
  player: number;
  /** The ids of what the player owns. */
  own: string[];
}

/** Waits until the page has a player who owns something. It may reload meanwhile. */
export async function realmOn(page: Page): Promise<Realm> {
  const read = () => {
    const { frontier, drift, game } = window;
    const player = frontier?.status?.player ?? drift?.world.player ?? game?.player;
    const own = frontier?.realm.own ?? drift?.world.fleet ?? game?.things().filter(({ mine }) => mine);
    return player && own.length > 0 && JSON.stringify({ player, own: own.map(({ id }) => String(id)) });
  };
  return JSON.parse(String(await page.waitForFunction(read, undefined, { polling: 50 })));
}

/** Waits until the page shows that player, with all that they had. */
export async function expectRealm(page: Page, { player, own }: Realm): Promise<void> {
  const missing = async () => {
    const now = await realmOn(page);
    return { player: now.player, own: own.filter((id) => !now.own.includes(id)) };
  };
  await eventually(missing).toEqual({ player, own: [] });
}

/** The account panel, worked as a player would. */
export class Account {
  constructor(private readonly page: Page) {}

  get panel() {
    return this.page.locator("#account-panel");
  }

  async open(): Promise<void> {
    await this.page.locator("#account").click();
  }

  async press(...names: string[]): Promise<void> {
    for (const name of names) await this.panel.getByRole("button", { name, exact: true }).click();
  }

  /** Fills in the fields with these labels, and presses Enter. */
  async enter(fields: Record<string, string>): Promise<void> {
    for (const [label, text] of Object.entries(fields)) await this.panel.getByLabel(label, { exact: true }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  async register(keep: string, name: string, password = "correct horse"): Promise<void> {
    await this.open();
    await this.press(keep);
    await this.enter({ Name: name, Password: password });
    await this.shown().toBe(name);
  }

  /** Does something that changes the player, and waits for the page that follows. */
  async change(act: () => Promise<unknown>): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), act()]);
  }

  said() {
    return eventually(() => this.page.locator("#account-alert").textContent());
  }

  shown() {
    return eventually(() => textOf(this.page, "account"));
  }
}
