// For `bench client`: opens a game's page in a new Chromium, and prints the bytes that it loaded.
//   node client_page.mjs drift
//   node client_page.mjs frontier UNITS FRAMES   also prints the draw calls, triangles and units of the busiest frame
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onPage, openPage } from "../tests/e2e/authoring.mjs";
import { serve } from "../tests/e2e/serving.mjs";

const [game, units, frames] = process.argv.slice(2);
/** @type {(() => unknown)[]} */
const endings = [];
const owner = { after: (/** @type {() => unknown} */ ending) => endings.push(ending) };

/**
 * Counts what the server answers, headers included, on all but the WebSocket. A page's own timings would leave out what
 * its workers fetch.
 * @param {number} port
 * @returns {Promise<{url: string, bytes: number}>}
 */
async function meter(port) {
  const reading = { url: "", bytes: 0 };
  const relay = createServer((browser) => {
    const server = connect(port, "127.0.0.1");
    let isPlay = false;
    browser.on("data", (request) => (isPlay ||= request.includes("GET /ws ")));
    server.on("data", (answer) => (reading.bytes += isPlay ? 0 : answer.length));
    browser.on("error", () => server.destroy());
    server.on("error", () => browser.destroy());
    browser.pipe(server).pipe(browser);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  owner.after(() => relay.close());
  reading.url = `http://127.0.0.1:${relay.address().port}/`;
  return reading;
}

/**
 * In the page. It looks at the middle of what is in sight.
 * @returns {Promise<number[]>}
 */
async function nextFrame() {
  const { camera, tracker } = window.frontier;
  const actors = [...tracker.actors.values()];
  const mean = (/** @type {"x" | "y"} */ axis) =>
    actors.reduce((sum, { latest }) => sum + latest[axis], 0) / actors.length;
  camera.lookAt({ x: mean("x"), y: mean("y") });
  const { render } = window.frontierRenderer.info;
  for (const { frame } = render; render.frame === frame; ) await new Promise((wake) => setTimeout(wake, 20));
  return [render.calls, render.triangles, tracker.actors.size];
}

try {
  const battle = ["--fog", "open", "--scenario", "battle", "--units", units];
  const server = await serve(owner, "--game", game, ...(units ? battle : []));
  const loaded = await meter(server.port);
  const page = await openPage(owner, loaded.url);
  await onPage(page, () =>
    window.drift
      ? window.drift.world?.company && window.drift.picture?.renderer.info.render.triangles
      : window.frontier?.realm?.own.length && window.frontierRenderer?.info.render.calls,
  );
  await page.waitForLoadState("networkidle");
  console.log(loaded.bytes);
  if (units) {
    // Shots and the fallen have models of their own, so every size is measured once it is a fight.
    if (frames > 1) await onPage(page, () => window.frontier.status.tick > 150);
    const seen = [];
    while (seen.length < frames) seen.push(await page.evaluate(nextFrame));
    console.log(...seen.sort((a, b) => b[0] - a[0] || b[1] - a[1])[0].map(String));
  }
} finally {
  for (const ending of endings.reverse()) await ending();
}
