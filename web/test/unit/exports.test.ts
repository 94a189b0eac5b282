import { readFileSync } from "node:fs";
import ts from "typescript";
import { expect, test } from "vitest";
import { path, sdkExports } from "../../sdk.config";

function namesExportedBy(file: string): string[] {
  if (file.endsWith(".css")) return [];
  const { statements } = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest);
  return statements.flatMap((statement) => {
    if (ts.isImportDeclaration(statement)) return [];
    if (ts.isFunctionDeclaration(statement) && statement.name) return statement.name.text;
    if (ts.isExportDeclaration(statement) && statement.exportClause && ts.isNamedExports(statement.exportClause))
      return statement.exportClause.elements.map(({ name }) => name.text);
    throw new Error(`${file} must name each thing that it exports`);
  });
}

test("the manual lists exactly what the SDK exports", () => {
  const [, section] = readFileSync(path("../docs/authors/pages.md"), "utf8").split("\n## Exports\n");
  const listed: Record<string, string[]> = {};
  let subpath = "";
  for (const [, first, names] of section.matchAll(/^\| (?:`(\S+)` )?\|.*\|(.*)\|$/gm)) {
    subpath = first ?? subpath;
    listed[subpath] = [...(listed[subpath] ?? []), ...(names.match(/\w+/g) ?? [])].sort();
  }
  expect(listed).toEqual(
    Object.fromEntries(sdkExports.map(({ name, source }) => [name, namesExportedBy(source).sort()])),
  );
});
