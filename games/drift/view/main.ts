import { App } from "./app";

declare global {
  interface Window {
    /** For the browser's console, and for tests. */
    drift: App;
  }
}

window.drift = new App();
