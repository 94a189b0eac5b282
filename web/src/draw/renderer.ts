import { WebGLRenderer } from "three";
import { css } from "./colours";
import { darkness } from "./fog";

const mostPixelRatio = 2;

/** For a map: it clears to the colour of unexplored ground, and keeps its drawing buffer the size of the window. */
export function createRenderer(context: WebGL2RenderingContext): WebGLRenderer {
  const renderer = new WebGLRenderer({ canvas: context.canvas, context, stencil: true });
  const resize = () =>
    renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, mostPixelRatio));
  renderer.setClearColor(css(darkness));
  addEventListener("resize", resize);
  resize();
  return renderer;
}
