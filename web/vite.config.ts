import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

// The games' views live outside this package, so what they import is resolved for them.
export const alias = {
  "@myriad": path("src"),
  "@wasm": path("../build/wasm"),
  three: path("node_modules/three"),
  "smol-toml": path("node_modules/smol-toml"),
};

// The mode names the game: `vite build --mode NAME` builds games/NAME/view into build/page/NAME.
export default defineConfig(({ mode: game }) => {
  const root = path(`../games/${game}/view`);
  if (!existsSync(root)) throw new Error(`there is no ${root}; name a game with --mode`);
  return {
    root,
    base: "./",
    cacheDir: path("node_modules/.vite"),
    resolve: { alias },
    worker: { format: "es" },
    build: { outDir: path(`../build/page/${game}`), emptyOutDir: true, target: "es2022", chunkSizeWarningLimit: 800 },
  };
});
