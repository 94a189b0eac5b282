import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig, type Plugin, type UserConfig } from "vite";
import { path, sdkConfig, sdkExports } from "./sdk.config";

// The games' views live outside this package, so what they import is resolved for them.
export const alias = [
  ...sdkExports.map(({ name, source }) => ({ find: new RegExp(`^${name}$`), replacement: source })),
  { find: "three/addons", replacement: path("node_modules/three/examples/jsm") },
  { find: "three", replacement: path("node_modules/three") },
  { find: "smol-toml", replacement: path("node_modules/smol-toml") },
];

const shared = { base: "./", cacheDir: path("node_modules/.vite"), resolve: { alias } };
const output = (outDir: string) => ({ outDir, emptyOutDir: true, target: "es2022", chunkSizeWarningLimit: 1000 });

/** A page fetches its module by this name, so new rules need no new page. */
const shippedModule: Plugin = {
  name: "shipped-module",
  generateBundle() {
    const fileName = "myriad-client.wasm";
    this.emitFile({ type: "asset", fileName, source: readFileSync(path(`../build/wasm/${fileName}`)) });
  },
};

// The server knows these files by name.
const monitor: UserConfig = {
  ...shared,
  root: path("monitor"),
  build: {
    ...output(path("../build/page/monitor")),
    rollupOptions: { output: { entryFileNames: "monitor.js", assetFileNames: "monitor[extname]" } },
  },
};

// `vite build --mode NAME` builds games/NAME/view or the monitor into build/page/NAME, or with `sdk`, build/sdk.
// With MYRIAD_VIEW and MYRIAD_OUT it builds a view from anywhere, whose module is its author's to add.
export default defineConfig(({ mode }) => {
  const { MYRIAD_VIEW: view, MYRIAD_OUT: out } = process.env;
  if (view && out) return { ...shared, root: resolve(view), build: output(resolve(out)) };
  if (mode === "sdk") return { ...shared, ...sdkConfig };
  if (mode === "monitor") return monitor;
  const root = path(`../games/${mode}/view`);
  if (!existsSync(root)) throw new Error(`there is no ${root}; name a game with --mode`);
  return { ...shared, root, plugins: [shippedModule], build: output(path(`../build/page/${mode}`)) };
});
