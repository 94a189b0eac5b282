// Tells the server how the page looks at the world, which decides what it is sent and how often.
import type { Message } from "../net/messages";
import { clamp } from "../util/math";
import type { SpaceCamera } from "./camera";
import { metresPerAu } from "./lengths";

const edges = [1, 1500, 12_000, 500_000, 200 * metresPerAu];

/** Nearest first, in metres. All but the last are shallow enough for a 24-bit depth buffer. */
export const slices = edges.slice(1).map((far, nth) => ({ near: edges[nth], far }));

/** A little under the server's 20 km, for rounding. */
const longestOffset = 19_990;
/** What can be found and targeted must not shrink with the window. */
const [fewestLines, mostLines] = [1080, 2160];
const leastMsBetween = { viewports: 1000, camera: 50 };

type Request = Message & { type: keyof typeof leastMsBetween };

export class Viewports {
  private readonly sent = new Map<string, { text: string; at: number }>();

  constructor(private readonly send: (request: Message) => void) {}

  /** A new connection knows nothing of what the last was told. */
  restart(): void {
    this.sent.clear();
  }

  /** Sends only what has changed. */
  declare(camera: SpaceCamera, pixelRatio: number, now: number): void {
    const lines = clamp(Math.round(camera.height * pixelRatio), fewestLines, mostLines);
    const { x, y, z } = camera.position.clone().clampLength(0, longestOffset).round();
    this.offer({ type: "viewports", slices, lines, degrees: camera.degrees }, now);
    this.offer({ type: "camera", on: "0", offset: { x, y, z } }, now);
  }

  private offer(request: Request, now: number): void {
    const [text, last] = [JSON.stringify(request), this.sent.get(request.type)];
    if (last && (last.text === text || now < last.at + leastMsBetween[request.type])) return;
    this.sent.set(request.type, { text, at: now });
    this.send(request);
  }
}
