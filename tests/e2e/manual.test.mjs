// Every relative link in the repository's Markdown must lead to a tracked file, and to a heading if it names one.
// The maintainers' pages may name only types that exist.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** Keeps the line breaks, so that line numbers stay right. */
const blanked = (text) => text.replace(/[^\n]/g, "");
const withoutCodeBlocks = (markdown) => markdown.replace(/^ *(`{3,}).*\n[\s\S]*?^ *\1/gm, blanked);

/** As GitHub makes them: lower case, no punctuation, and a number after a repeated heading. */
function anchorsOf(markdown) {
  const anchors = new Set();
  for (const [, heading] of withoutCodeBlocks(markdown).matchAll(/^#+ +(.*?) *$/gm)) {
    const words = heading.replace(/\]\([^)]*\)/g, "").replace(/[^\p{L}\p{N}_ -]/gu, "");
    const first = words.toLowerCase().replaceAll(" ", "-");
    let anchor = first;
    for (let repeat = 1; anchors.has(anchor); ++repeat) anchor = `${first}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

/** Inline links, images and reference definitions, apart from those with a scheme such as https. */
function relativeLinksOf(markdown) {
  const prose = withoutCodeBlocks(markdown).replace(/(`+).+?\1/g, "");
  return [...prose.matchAll(/\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)/gm)]
    .map((found) => ({ target: found[1] ?? found[2], line: prose.slice(0, found.index).split("\n").length }))
    .filter(({ target }) => !/^[a-z]+:/i.test(target));
}

/** `files` are paths from the root, and `read(path)` gives the text of one. */
function brokenLinks(files, read) {
  const faultOf = (page, target) => {
    const [path, anchor] = target.split("#").map(decodeURIComponent);
    const file = path ? posix.join(posix.dirname(page), path).replace(/\/$/, "") : page;
    if (!files.some((other) => other === file || other.startsWith(`${file}/`))) return "no such file";
    if (anchor && file.endsWith(".md") && !anchorsOf(read(file)).has(anchor)) return "no such heading";
    return null;
  };
  return files
    .filter((file) => file.endsWith(".md"))
    .flatMap((page) =>
      relativeLinksOf(read(page)).flatMap(({ target, line }) => {
        const fault = faultOf(page, target);
        return fault ? [`${page}:${line}: ${target}: ${fault}`] : [];
      }),
    );
}

test("every relative link and anchor in the manual resolves", () => {
  const files = execFileSync("git", ["ls-files", "-z"], { cwd: checkout, encoding: "utf8" }).split("\0");
  const read = (file) => readFileSync(join(checkout, file), "utf8");
  assert.ok(files.includes("README.md") && relativeLinksOf(read("README.md")).length > 0);
  assert.deepEqual(brokenLinks(files, read), []);
});

test("every type that the maintainers' pages name is in the code", () => {
  const grep = (...options) =>
    execFileSync("git", ["grep", "-ohIE", ...options], { cwd: checkout, encoding: "utf8", maxBuffer: 1 << 26 }).split(
      "\n",
    );
  const named = grep("`[A-Z][a-z]\\w*[`:]", "--", "docs/architecture.md", "docs/maintainers");
  const inCode = new Set(grep("\\<[A-Z]\\w+", "--", "src", "include", "web/src", "games", "tests/*.h"));
  const missing = new Set(named.map((name) => name.slice(1, -1)).filter((name) => name && !inCode.has(name)));
  assert.ok(named.length > 100);
  assert.deepEqual([...missing], []);
});

test("a missing file or heading is reported with its line, and code is not taken for a link", () => {
  const pages = {
    "README.md": [
      "# Top",
      "[a](docs/a.md#myriad-admin) [b](docs/a.md#limits-1) [c](#top) [d](docs/) [e](https://example.org/x.md)",
      "`[f](code.md)`",
      "```cpp",
      "[](auto) {}",
      "```",
      "[g](docs/b.md) ![h](gone.png)",
      "[i](docs/a.md#comment) [j](#bottom)",
      "[k]: a.md",
    ].join("\n"),
    "docs/a.md": "## `myriad admin`\n## Limits\n## Limits\n```sh\n# comment\n```\n[up](../README.md) [no](README.md)",
  };
  assert.deepEqual(
    brokenLinks(Object.keys(pages), (file) => pages[file]),
    [
      "README.md:7: docs/b.md: no such file",
      "README.md:7: gone.png: no such file",
      "README.md:8: docs/a.md#comment: no such heading",
      "README.md:8: #bottom: no such heading",
      "README.md:9: a.md: no such file",
      "docs/a.md:7: README.md: no such file",
    ],
  );
});
