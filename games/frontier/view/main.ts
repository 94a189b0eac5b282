import "@myriad/web/shell.css";
import "./hud/hud.css";
import "./hud/slots.css";
import "./dialogs/dialogs.css";
import type { WebGLRenderer } from "three";
import { App } from "./app";
import { View } from "./state/view";

declare global {
  interface Window {
    /** For the browser's console, and for tests. */
    frontier: View;
    frontierRenderer?: WebGLRenderer;
  }
}

window.frontier = new View();
window.frontier.realm.art.load("art/art.toml");
new App(window.frontier);
