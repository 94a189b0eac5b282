import "@myriad/ui/base.css";
import "./hud/hud.css";
import "./hud/slots.css";
import "@myriad/ui/chat.css";
import "@myriad/ui/sheet.css";
import { openRenderer } from "@myriad/draw/renderer";
import { element } from "@myriad/ui/dom";
import type { WebGLRenderer } from "three";
import { App } from "./app";
import { View } from "./view";

declare global {
  interface Window {
    /** For the browser's console, and for tests. */
    frontier: View;
    frontierRenderer?: WebGLRenderer;
  }
}

window.frontier = new View();
window.frontier.realm.art.load("art/art.toml");
new App(window.frontier, () => {
  window.frontierRenderer = openRenderer(element("world"));
  return window.frontierRenderer;
});
