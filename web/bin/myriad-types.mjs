#!/usr/bin/env node
// myriad-types [FILE]: writes TypeScript types for a game, from what `myriad schema` prints.
import { readFileSync } from "node:fs";

const key = (name) => (/^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name));
const union = (parts) => (parts.length > 0 ? parts.map((part) => `\n  | ${part}`).join("") : " never");

/** In what is sent, a field may be left out to take its default. */
function typeOf(type, sent, indent) {
  switch (type.form) {
    case "boolean":
      return "boolean";
    case "integer":
      return "number";
    case "choice":
      return type.choices.map((choice) => JSON.stringify(choice)).join(" | ");
    case "id":
    case "text":
      return "string";
    case "position":
    case "offset":
      return "Position";
    case "list":
      return `ReadonlyArray<${typeOf(type.element, sent, indent)}>`;
    case "record":
      return recordOf(type, sent, indent);
    default:
      throw new Error(`a field has the unknown form ${JSON.stringify(type.form)}`);
  }
}

function boundsOf({ form, range, at_most: most }) {
  if (range) return `${range[0]} to ${range[1]}`;
  if (most !== undefined) return `At most ${most} ${form === "text" ? "bytes" : "items"}`;
  return form === "id" ? "An id, in digits" : "";
}

function recordOf({ fields }, sent, indent, first = []) {
  const inner = `${indent}  `;
  const lines = fields.flatMap(({ name, type }) => [
    ...(boundsOf(type) ? [`/** ${boundsOf(type)}. */`] : []),
    `${key(name)}${sent ? "?" : ""}: ${typeOf(type, sent, inner)};`,
  ]);
  return `{\n${[...first, ...lines].map((line) => `${inner}${line}\n`).join("")}${indent}}`;
}

function typesOf(schema) {
  if (schema?.schema !== 1) throw new Error("it is not version 1 of what `myriad schema` prints");
  const tagged = (sent) => (type) => recordOf(type, sent, "    ", [`type: ${JSON.stringify(type.name)};`]);
  // A field called `type` would overwrite the name of its message in JSON, so such a message is never a notice.
  const isMessage = ({ name, fields }) =>
    ![schema.settings, ...schema.kinds].some((state) => state.name === name) &&
    !fields.some((field) => field.name === "type");
  return `// Made by myriad-types from the schema of ${JSON.stringify(schema.game)}. Make it again when the rules change.

/** In thousandths of a tile. */
export type Position = readonly [x: number, y: number];

export type Command =${union(schema.requests.slice(schema.first_command).map(tagged(true)))};

/** Any of the game's messages may be told to a player. */
export type Notice =${union(schema.replies.slice(schema.first_message).filter(isMessage).map(tagged(false)))};

export type Settings = ${recordOf(schema.settings, false, "")};

/** For \`play<Schema>\`. */
export interface Schema {
  command: Command;
  notice: Notice;
  settings: Settings;
}
`;
}

const [file, ...extra] = process.argv.slice(2);
try {
  if (extra.length > 0 || file?.startsWith("-") || (!file && process.stdin.isTTY))
    throw new Error("usage: myriad schema | myriad-types > game.ts, or myriad-types FILE");
  const pieces = [];
  if (file) pieces.push(readFileSync(file));
  else for await (const piece of process.stdin) pieces.push(piece);
  process.stdout.write(typesOf(JSON.parse(new TextDecoder().decode(Buffer.concat(pieces)))));
} catch (error) {
  console.error(`myriad-types: ${file ?? "the standard input"}: ${error.message}`);
  process.exitCode = 2;
}
