// Opens WebGL on a page that has a #trouble line, and keeps the drawing buffer the size of the window.
import { WebGLRenderer } from "three";
import { write } from "../ui/dom";
import { css } from "./colours";
import { darkness } from "./fog";

const mostPixelRatio = 2;

/** Undefined where the browser has no WebGL2. */
export function openRenderer(canvas: HTMLCanvasElement): WebGLRenderer | undefined {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false, stencil: true });
  if (!context) return undefined;
  canvas.addEventListener("webglcontextlost", () =>
    write("trouble", "The graphics were reset. Reload if they stay dark."),
  );
  canvas.addEventListener("webglcontextrestored", () => write("trouble", ""));
  const renderer = new WebGLRenderer({ canvas, context, stencil: true });
  const resize = () =>
    renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, mostPixelRatio));
  renderer.setClearColor(css(darkness));
  addEventListener("resize", resize);
  resize();
  return renderer;
}
