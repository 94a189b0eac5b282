import { element, write } from "@myriad/ui/dom";
import { WebGLRenderer } from "three";
import { App } from "./app";
import { View } from "./view";

declare global {
  interface Window {
    /** For the browser's console, and for tests. */
    frontier: View;
    frontierRenderer?: WebGLRenderer;
  }
}

function openRenderer(): WebGLRenderer | undefined {
  const canvas = element<HTMLCanvasElement>("world");
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false, stencil: true });
  if (!context) return undefined;
  canvas.addEventListener("webglcontextlost", () =>
    write("trouble", "The graphics were reset. Reload if they stay dark."),
  );
  canvas.addEventListener("webglcontextrestored", () => write("trouble", ""));
  window.frontierRenderer = new WebGLRenderer({ canvas, context, stencil: true });
  return window.frontierRenderer;
}

window.frontier = new View();
new App(window.frontier, openRenderer);
