// Pans with WASD, the arrows, the window's edges and a middle drag; zooms with the wheel, + and -.
import type { Camera } from "./camera";
import type { Spot } from "./grid";

const screensPerSecond = 1.1;
const edgePixels = 6;
// Crossing an edge on the way to another window should not move the view.
const edgeDelayMs = 150;

/** By position, so that the cluster is in the same place on every layout. */
const keys = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
  closer: ["Equal", "NumpadAdd"],
  farther: ["Minus", "NumpadSubtract"],
};

export const isBrowserShortcut = (event: KeyboardEvent) => event.ctrlKey || event.metaKey || event.altKey;

/** Above 1 for a turn toward the user. */
export const wheelFactor = (event: WheelEvent) => Math.exp(event.deltaY * (event.deltaMode === 0 ? 0.0012 : 0.04));

export class CameraControls {
  private readonly held = new Set<string>();
  private pointer?: Spot;
  private msAtEdge = 0;

  constructor(
    private readonly camera: Camera,
    canvas: HTMLCanvasElement,
  ) {
    addEventListener("keydown", (event) => {
      if (!isBrowserShortcut(event)) this.held.add(event.code);
    });
    addEventListener("keyup", (event) => this.held.delete(event.code));
    addEventListener("blur", () => {
      this.held.clear();
      this.pointer = undefined;
    });
    addEventListener("pointermove", (event) => {
      if (event.buttons & 4 && this.pointer) camera.pan(this.pointer.x - event.clientX, this.pointer.y - event.clientY);
      this.pointer = { x: event.clientX, y: event.clientY };
    });
    document.documentElement.addEventListener("pointerleave", () => {
      this.pointer = undefined;
    });
    canvas.addEventListener("mousedown", (event) => {
      if (event.button === 1) event.preventDefault();
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        camera.zoom(wheelFactor(event));
      },
      { passive: false },
    );
  }

  advance(elapsedMs: number): void {
    const pressed = (codes: string[]) => Number(codes.some((code) => this.held.has(code)));
    const edge = (at: number, size: number) => Number(at >= size - edgePixels) - Number(at < edgePixels);
    const edgeX = this.pointer ? edge(this.pointer.x, this.camera.width) : 0;
    const edgeY = this.pointer ? edge(this.pointer.y, this.camera.height) : 0;
    this.msAtEdge = edgeX || edgeY ? this.msAtEdge + elapsedMs : 0;
    const pushing = Number(this.msAtEdge > edgeDelayMs);
    const pixels = (this.camera.height * screensPerSecond * elapsedMs) / 1000;
    this.camera.pan(
      Math.sign(pressed(keys.right) - pressed(keys.left) + edgeX * pushing) * pixels,
      Math.sign(pressed(keys.down) - pressed(keys.up) + edgeY * pushing) * pixels,
    );
    this.camera.zoom(Math.exp(((pressed(keys.farther) - pressed(keys.closer)) * elapsedMs) / 600));
    this.camera.ease(elapsedMs);
  }
}
