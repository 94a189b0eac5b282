// Pans with keys, the window's edges and a middle drag; zooms with the wheel and with keys.
import { type Binding, type Hotkeys, isForGame } from "../ui/hotkeys";
import type { Camera } from "./camera";
import type { Spot } from "./grid";

const screensPerSecond = 1.1;
const edgePixels = 6;
// Crossing an edge on the way to another window should not move the view.
const edgeDelayMs = 150;

export const cameraKeys: Binding[] = [
  ["pan_left", "Pan left", "ArrowLeft"],
  ["pan_right", "Pan right", "ArrowRight"],
  ["pan_up", "Pan up", "ArrowUp"],
  ["pan_down", "Pan down", "ArrowDown"],
  ["zoom_in", "Zoom in", "Equal"],
  ["zoom_out", "Zoom out", "Minus"],
];

/** Above 1 for a turn toward the user. */
export const wheelFactor = (event: WheelEvent) => Math.exp(event.deltaY * (event.deltaMode === 0 ? 0.0012 : 0.04));

export class CameraControls {
  private readonly held = new Set<string>();
  private pointer?: Spot;
  private msAtEdge = 0;

  constructor(
    private readonly camera: Camera,
    canvas: HTMLCanvasElement,
    private readonly hotkeys: Hotkeys,
  ) {
    addEventListener("keydown", (event) => {
      if (isForGame(event) && !event.ctrlKey && !event.metaKey) this.held.add(event.code);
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

  /** Without `panning`, it only zooms. */
  advance(elapsedMs: number, panning = true): void {
    const pressed = (action: string) => Number(this.held.has(this.hotkeys.codeOf(action)));
    const edge = (at: number, size: number) => Number(at >= size - edgePixels) - Number(at < edgePixels);
    const edgeX = this.pointer ? edge(this.pointer.x, this.camera.width) : 0;
    const edgeY = this.pointer ? edge(this.pointer.y, this.camera.height) : 0;
    this.msAtEdge = edgeX || edgeY ? this.msAtEdge + elapsedMs : 0;
    const pushing = Number(this.msAtEdge > edgeDelayMs);
    const pixels = panning ? (this.camera.height * screensPerSecond * elapsedMs) / 1000 : 0;
    this.camera.pan(
      Math.sign(pressed("pan_right") - pressed("pan_left") + edgeX * pushing) * pixels,
      Math.sign(pressed("pan_down") - pressed("pan_up") + edgeY * pushing) * pixels,
    );
    this.camera.zoom(Math.exp(((pressed("zoom_out") - pressed("zoom_in")) * elapsedMs) / 600));
    this.camera.ease(elapsedMs);
  }
}
