import { element, write } from "@myriad/ui/dom";
import { WebGLRenderer } from "three";
import { App } from "./app";
import { View } from "./view";

declare global {
  interface Window {
    /** For the browser's console, and for tests. */
    frontier: View;
  }
}

const canvas = element<HTMLCanvasElement>("world");
const context = canvas.getContext("webgl2", { antialias: true, alpha: false, stencil: true });
if (context) {
  canvas.addEventListener("webglcontextlost", () =>
    write("trouble", "The graphics were reset. Reload if they stay dark."),
  );
  canvas.addEventListener("webglcontextrestored", () => write("trouble", ""));
  window.frontier = new View(new WebGLRenderer({ canvas, context, stencil: true }));
  new App(window.frontier);
} else {
  write(
    "trouble",
    "Frontier needs WebGL2, which this browser lacks or has turned off. Turn on hardware acceleration, or try a current Chrome, Firefox or Safari.",
  );
}
