// `dev` in a project whose one compiler is a script, which the test can hold up halfway.
import assert from "node:assert/strict";
import { closeSync, existsSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "./clustering.mjs";
import { program, scratchFolder, until } from "./serving.mjs";

// Its last step fails, to show what the first one read.
const project = `# In place of myriad_add_game().
cmake_minimum_required(VERSION 3.25)
project(slow NONE)
add_custom_command(OUTPUT rules.o DEPENDS rules.txt COMMAND sh \${CMAKE_SOURCE_DIR}/compile \${CMAKE_SOURCE_DIR})
add_custom_target(link ALL DEPENDS rules.o COMMAND cat rules.o COMMAND false)
`;
const compile = `text=$(cat "$1/rules.txt")
touch "$1/.read"
while [ -e "$1/.hold" ]; do sleep 0.02; done
echo "built from <$text>" >rules.o
`;

test("dev never takes a build of a file that was half written", async (t) => {
  const folder = scratchFolder();
  const [rules, read, hold] = ["rules.txt", ".read", ".hold"].map((name) => join(folder, name));
  writeFileSync(join(folder, "CMakeLists.txt"), project);
  writeFileSync(join(folder, "compile"), compile);
  writeFileSync(rules, "first");
  const dev = launch(t, "env", ["-C", folder, program, "dev", "--port", 0]);
  await dev.said(/built from <first>/);

  rmSync(read);
  writeFileSync(hold, "");
  writeFileSync(rules, "half");
  await until("the compiler to read it", () => existsSync(read));
  writeFileSync(rules, "half and the rest");
  rmSync(hold);
  await dev.said(/built from <half and the rest>/);

  const editor = openSync(rules, "w");
  writeSync(editor, "slowly");
  // Long enough for several looks. A busy machine can only make this wait prove less.
  await new Promise((resolve) => setTimeout(resolve, 600));
  writeSync(editor, " saved");
  closeSync(editor);
  await dev.said(/built from <slowly saved>/);
  assert.deepEqual(dev.log.match(/<.*>/g), ["<first>", "<half and the rest>", "<slowly saved>"]);
});
