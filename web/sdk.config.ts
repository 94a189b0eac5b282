// Builds the npm package. Its main entry, myriad.js, has everything inside, for a page with no bundler. The sub-paths
// are separate modules in lib/, which leave three.js to the page, so that it has one copy and only what it uses.
import { readFileSync } from "node:fs";
import { posix, relative } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { build, type Plugin, type UserConfig } from "vite";

export const path = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const text = (name: string) => readFileSync(path(name), "utf8");

const ownManifest: Record<"exports" | "dependencies", Record<string, string>> = JSON.parse(text("package.json"));
const libraries = Object.keys(ownManifest.dependencies);
const outDir = path("../build/sdk");

/** What a page may import, from the `exports` of package.json. */
export const sdkExports = Object.entries(ownManifest.exports).map(([subpath, source]) => ({
  subpath,
  name: posix.join("@myriad/web", subpath),
  source: path(source),
}));

function targetOf(subpath: string) {
  const source = ownManifest.exports[subpath];
  const built = (folder: string, suffix: string) => source.replace("src", folder).replace(/\.ts$/, suffix);
  if (subpath.endsWith(".css")) return built("lib", "");
  return { types: built("types", ".d.ts"), default: subpath === "." ? "./myriad.js" : built("lib", ".js") };
}

function manifest() {
  return {
    name: "@myriad/web",
    version: /project\(myriad VERSION (\S+)/.exec(text("../CMakeLists.txt"))?.[1],
    description: "The browser client for Myriad games",
    license: "MIT",
    type: "module",
    exports: Object.fromEntries(sdkExports.map(({ subpath }) => [subpath, targetOf(subpath)])),
    sideEffects: ["*.css"],
    bin: { "myriad-types": "myriad-types.mjs" },
    // Any version, so that a project which uses only the main entry can have its own.
    peerDependencies: Object.fromEntries(libraries.map((name) => [name, "*"])),
    peerDependenciesMeta: Object.fromEntries(libraries.map((name) => [name, { optional: true }])),
  };
}

function writeDeclarations(write: (name: string, declaration: string) => void): void {
  const entries = sdkExports.map(({ source }) => source).filter((source) => source.endsWith(".ts"));
  const { options } = ts.convertCompilerOptionsFromJson(JSON.parse(text("tsconfig.json")).compilerOptions, path("."));
  // `npm run typecheck` does the checking.
  const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, stripInternal: true };
  const program = ts.createProgram(entries, { ...options, ...emitting, types: [], pathsBasePath: path(".") });
  const { diagnostics } = program.emit(undefined, (file, declaration) =>
    // With its extension, an import resolves under every module resolution.
    write(relative(path("src"), file), declaration.replace(/(from |import\()"(\.[^"]+)"/g, '$1"$2.js"')),
  );
  for (const { file, messageText } of diagnostics)
    throw new Error(`${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
}

function buildSubpaths() {
  const entry = sdkExports.filter(({ subpath }) => subpath !== ".").map(({ source }) => source);
  return build({
    configFile: false,
    logLevel: "warn",
    build: {
      outDir: `${outDir}/lib`,
      emptyOutDir: true,
      target: "es2022",
      cssCodeSplit: true,
      lib: { entry, formats: ["es"] },
      rollupOptions: {
        external: (name) => libraries.includes(name.split("/")[0]),
        output: { preserveModules: true, preserveModulesRoot: path("src") },
      },
    },
  });
}

const npmPackage: Plugin = {
  name: "npm-package",
  generateBundle() {
    const emit = (fileName: string, source: string) => this.emitFile({ type: "asset", fileName, source });
    const licences = libraries.map((name) => `myriad.js includes ${name}:\n\n${text(`node_modules/${name}/LICENSE`)}`);
    emit("package.json", JSON.stringify(manifest(), null, 2));
    emit("README.md", text("../docs/authors/pages.md"));
    emit("LICENSE", [text("../LICENSE"), ...licences].join("\n"));
    emit("myriad-types.mjs", text("bin/myriad-types.mjs"));
    writeDeclarations((name, declaration) => emit(`types/${name}`, declaration));
  },
  async writeBundle() {
    await buildSubpaths();
  },
};

export const sdkConfig: UserConfig = {
  plugins: [npmPackage],
  build: {
    outDir,
    emptyOutDir: true,
    target: "es2022",
    lib: { entry: path("src/index.ts"), formats: ["es"], fileName: () => "myriad.js" },
  },
};
