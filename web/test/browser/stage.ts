// One browser for a file's tests, and a server and windows for each of them.
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, vi } from "vitest";
import { joined, launch, open, patienceMs, type Server, serve } from "./harness";

class Stage {
  browser!: Browser;
  server!: Server;
  errors: string[] = [];

  async serve(flags?: string[], port?: number): Promise<void> {
    this.server = await serve(flags, port);
  }

  open() {
    return open(this.browser, this.errors);
  }

  /** As a new guest, in the world. */
  async visit() {
    const page = await this.open();
    await page.goto(this.server.url);
    return { page, player: await joined(page) };
  }
}

export function useStage(): Stage {
  const stage = new Stage();
  vi.setConfig({ testTimeout: 6 * patienceMs, hookTimeout: patienceMs });
  beforeAll(async () => {
    stage.browser = await launch();
  });
  afterEach(async () => {
    for (const context of stage.browser.contexts()) await context.close();
    await stage.server?.stop();
    stage.errors = [];
  });
  afterAll(() => stage.browser.close());
  return stage;
}
