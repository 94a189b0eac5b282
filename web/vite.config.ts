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

export default defineConfig({
  root: path("../games/frontier/view"),
  base: "./",
  cacheDir: path("node_modules/.vite"),
  resolve: { alias },
  worker: { format: "es" },
  build: { outDir: path("../build/page"), emptyOutDir: true, target: "es2022", chunkSizeWarningLimit: 800 },
});
