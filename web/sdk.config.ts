// Builds the npm package: one module with everything inside, its declarations, and the generator of a game's types.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import type { Plugin } from "vite";

export const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
const text = (relative: string) => readFileSync(path(relative), "utf8");

/** What a page may import, from the `exports` of package.json. */
export const sdkExports = Object.entries<string>(JSON.parse(text("package.json")).exports).map(([subpath, source]) => ({
  subpath,
  name: posix.join("@myriad/web", subpath),
  source: path(source),
}));

const bundled = ["three", "smol-toml"];

function declarationOf(name: string): string {
  const { outputText, diagnostics = [] } = ts.transpileDeclaration(text(`src/${name}.ts`), {
    compilerOptions: { target: ts.ScriptTarget.ES2022 },
  });
  for (const { messageText } of diagnostics)
    throw new Error(`${name}.ts: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  // With its extension, an import resolves under every module resolution.
  return outputText.replace(/from "(\.[^"]+)"/g, 'from "$1.js"');
}

export const npmPackage: Plugin = {
  name: "npm-package",
  generateBundle() {
    const emit = (fileName: string, source: string) => this.emitFile({ type: "asset", fileName, source });
    const manifest = {
      name: "@myriad/web",
      version: /project\(myriad VERSION (\S+)/.exec(text("../CMakeLists.txt"))?.[1],
      description: "The browser client for Myriad games",
      license: "MIT",
      type: "module",
      exports: { ".": { types: "./types/index.d.ts", default: "./myriad.js" } },
      bin: { "myriad-types": "myriad-types.mjs" },
    };
    const licences = bundled.map((name) => `myriad.js includes ${name}:\n\n${text(`node_modules/${name}/LICENSE`)}`);
    emit("package.json", JSON.stringify(manifest, null, 2));
    emit("README.md", text("../docs/authors/pages.md"));
    emit("LICENSE", [text("../LICENSE"), ...licences].join("\n"));
    emit("myriad-types.mjs", text("bin/myriad-types.mjs"));
    const declared = new Set(["index"]);
    for (const name of declared) {
      const declaration = declarationOf(name);
      emit(`types/${name}.d.ts`, declaration);
      for (const [, used] of declaration.matchAll(/from "(\.[^"]+)\.js"/g)) declared.add(posix.join(name, "..", used));
    }
  },
};
