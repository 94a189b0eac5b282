// What a page really puts on its canvas and through its speakers.
import type { Page } from "playwright-core";

/** How many pixels of the next frame are the test model's green, the test image's cyan and a placeholder's magenta. */
export function coloursOn(page: Page) {
  return page.evaluate(async () => {
    const gl = document.querySelector<HTMLCanvasElement>("#world")?.getContext("webgl2");
    if (!gl) throw new Error("the page has no picture");
    // The buffer lasts only until it is shown, so it is read just after the frame that cleared it.
    await new Promise<void>((drawn) => {
      gl.clear = (mask) => {
        WebGL2RenderingContext.prototype.clear.call(gl, mask);
        drawn();
      };
    });
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const pixels = new Uint8Array(width * height * 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const counts = { green: 0, cyan: 0, magenta: 0 };
    for (let at = 0; at < pixels.length; at += 4) {
      const [red, green, blue] = pixels.subarray(at, at + 3);
      if (red < 10 && green > 140) ++counts[blue < 10 ? "green" : "cyan"];
      if (red > 140 && green < 10 && blue > 110) ++counts.magenta;
    }
    return counts;
  });
}

/** Call it before the page is opened. It returns a count of the times that the test's recording has been played. */
export async function hearRecordings(page: Page): Promise<() => Promise<number>> {
  await page.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...times) {
      if (Math.abs((this.buffer?.duration ?? 0) - 0.25) < 0.01) performance.mark("recording");
      start.apply(this, times);
    };
  });
  return () => page.evaluate(() => performance.getEntriesByName("recording").length);
}
