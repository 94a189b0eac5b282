// Reads an art manifest. A fault in one entry spoils that entry alone.
import { parse } from "smol-toml";
import { type Colour, rgb } from "../draw/colours";

export const motions = ["idle", "move", "strike", "die"] as const;
const shapeNames = ["figure", "beast", "block", "ball", "plant", "ring"] as const;
const occasions = ["strike", "hurt", "die", "radar"];
export const mostEntries = 256;

export type Motion = (typeof motions)[number];
export type ShapeName = (typeof shapeNames)[number];

export interface Entry {
  model?: string;
  texture?: string;
  icon?: string;
  scale: number;
  /** In radians. */
  turn: number;
  shape?: ShapeName;
  colour?: Colour;
  animations: Partial<Record<Motion, string>>;
  /** An event's one sound is under "". */
  sounds: Record<string, string>;
  fault?: string;
}

export interface Manifest {
  kinds: Map<string, Entry>;
  events: Map<string, Entry>;
}

const keysOf = {
  kinds: ["model", "texture", "icon", "scale", "turn", "shape", "colour", "animations", "sounds"],
  events: ["model", "texture", "scale", "turn", "sound"],
};

function refuse(path: string, found: unknown, wanted: string): never {
  const quote = typeof found === "object" ? JSON.stringify(found) : typeof found === "string" ? `"${found}"` : found;
  throw new Error(`${path}: found ${String(quote ?? "nothing").slice(0, 60)}, expected ${wanted}`);
}

function table(path: string, value: unknown, keys?: readonly string[]): Record<string, unknown> {
  if (typeof value !== "object" || !value || Array.isArray(value) || value instanceof Date)
    refuse(path, value, "a table");
  const stray = keys && Object.keys(value).find((key) => !keys.includes(key));
  if (stray !== undefined)
    throw new Error(`${path}: there is no key "${stray.slice(0, 40)}"; there are ${keys?.join(", ")}`);
  return value as Record<string, unknown>;
}

function text(path: string, value: unknown): string {
  return typeof value === "string" && value && value.length <= 200 ? value : refuse(path, value, "1 to 200 characters");
}

function file(path: string, value: unknown): string {
  const name = text(path, value);
  const leadsOut = /[:\\]/.test(name) || name.split("/").some((part) => !part || part.startsWith("."));
  return leadsOut ? refuse(path, value, "a file in the manifest's folder or below it") : name;
}

function within(path: string, value: unknown, least: number, most: number): number {
  const fits = typeof value === "number" && value >= least && value <= most;
  return fits ? value : refuse(path, value, `a number from ${least} to ${most}`);
}

function readEntry(path: string, value: unknown, keys: readonly string[]): Entry {
  const given = table(path, value, keys);
  const optional = <T>(key: string, read: (path: string, value: unknown) => T) =>
    given[key] === undefined ? undefined : read(`${path}.${key}`, given[key]);
  const named = (key: string, names: readonly string[], read: typeof text) =>
    Object.fromEntries(
      Object.entries(optional(key, (at, all) => table(at, all, names)) ?? {}).map(([name, one]) => [
        name,
        read(`${path}.${key}.${name}`, one),
      ]),
    );
  const sound = optional("sound", file);
  return {
    model: optional("model", file),
    texture: optional("texture", file),
    icon: optional("icon", file),
    scale: optional("scale", (at, scale) => within(at, scale, 0.001, 1000)) ?? 1,
    turn: ((optional("turn", (at, turn) => within(at, turn, -360, 360)) ?? 0) * Math.PI) / 180,
    shape: optional(
      "shape",
      (at, shape) => shapeNames.find((name) => name === shape) ?? refuse(at, shape, `one of ${shapeNames.join(", ")}`),
    ),
    colour: optional("colour", (at, colour) =>
      typeof colour === "string" && /^#[\da-f]{6}$/i.test(colour)
        ? rgb(Number.parseInt(colour.slice(1), 16))
        : refuse(at, colour, 'a colour like "#80c040"'),
    ),
    animations: named("animations", motions, text),
    sounds: sound ? { "": sound } : named("sounds", occasions, file),
  };
}

/** Throws if nothing in it can be used. */
export function readManifest(toml: string): Manifest {
  const top = table("the top", parse(toml.replace(/^\ufeff/, "")), ["version", "kinds", "events"]);
  if (top.version !== 1) refuse("version", top.version, "1");
  const section = (name: keyof Manifest) => {
    const all = Object.entries(table(name, top[name] ?? {}));
    if (all.length > mostEntries)
      throw new Error(`${name}: has ${all.length} entries, over the limit of ${mostEntries}`);
    return new Map(
      all.map(([key, value]): [string, Entry] => {
        try {
          return [key, readEntry(`${name}.${key}`, value, keysOf[name])];
        } catch (error) {
          return [key, { scale: 1, turn: 0, animations: {}, sounds: {}, fault: (error as Error).message }];
        }
      }),
    );
  };
  return { kinds: section("kinds"), events: section("events") };
}
