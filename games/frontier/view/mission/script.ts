// Reads a mission's file. An error names the file, and the line or the key.
import { parse, TomlError } from "smol-toml";

const measures = ["selected", "doing", "own", "holy_sites", "powers_used"] as const;
const beacons = ["holy_site", "camp"] as const;
const activities = ["move", "attack_move", "attack", "follow", "escort", "gather", "build", "cast"];
const mostEntries = 64;
const mostRaiders = 20;
const longestText = 400;

export interface Condition {
  measure: (typeof measures)[number];
  /** A kind, or an activity. */
  of: string;
  count: number;
}

export interface Objective {
  id: string;
  text: string;
  help: string;
  /** The advice for a player who uses the cursor. */
  by_ear: string;
  /** Without one, it lasts until the match ends. */
  until?: Condition;
  urge?: string;
  beacon?: (typeof beacons)[number];
}

export interface Trigger {
  /** The objective whose end starts the wait. */
  after: string;
  seconds: number;
  say: string;
  raid: number;
}

export interface Script {
  title: string;
  seed: number;
  objectives: Objective[];
  triggers: Trigger[];
}

/** What the file may name. Without `kinds`, which come with a world, any will do. */
interface Vocabulary {
  kinds?: readonly string[];
  actions: readonly string[];
}

class Table {
  private readonly entries: Record<string, unknown>;

  constructor(
    value: unknown,
    private readonly path: string,
    keys: readonly string[],
  ) {
    if (typeof value !== "object" || value === null || Array.isArray(value))
      throw new Error(`${path}: expected a table`);
    this.entries = value as Record<string, unknown>;
    for (const key of Object.keys(value))
      if (!keys.includes(key)) this.fail(key, `unknown key; expected one of ${keys.join(", ")}`);
  }

  has(key: string): boolean {
    return key in this.entries;
  }

  fail(key: string, cause: string): never {
    throw new Error(`${this.pathOf(key)}: ${cause}`);
  }

  text(key: string, otherwise?: string): string {
    const value = this.entries[key] ?? otherwise ?? this.fail(key, "it is missing");
    if (typeof value !== "string" || value.length > longestText)
      this.fail(key, `expected text of at most ${longestText} characters`);
    return value;
  }

  oneOf<Choice extends string>(key: string, choices: readonly Choice[] | undefined): Choice {
    const value = this.text(key) as Choice;
    if (choices && !choices.includes(value)) this.fail(key, `"${value}" is not one of ${choices.join(", ")}`);
    return value;
  }

  whole(key: string, least: number, most: number, otherwise?: number): number {
    const value = this.entries[key] ?? otherwise ?? this.fail(key, "it is missing");
    if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
    return this.fail(key, `expected a whole number from ${least} to ${most}, found ${JSON.stringify(value)}`);
  }

  table(key: string, keys: readonly string[]): Table {
    return new Table(this.entries[key], this.pathOf(key), keys);
  }

  tables(key: string, keys: readonly string[]): Table[] {
    const list = this.entries[key] ?? [];
    if (!Array.isArray(list) || list.length > mostEntries)
      this.fail(key, `expected at most ${mostEntries} tables, each headed [[${key}]]`);
    return list.map((entry, at) => new Table(entry, `${key}[${at + 1}]`, keys));
  }

  private pathOf(key: string): string {
    return this.path ? `${this.path}.${key}` : key;
  }
}

export const withKeys = (text: string, nameOf: (action: string) => string) =>
  text.replace(/\{(\w+)\}/g, (_, action) => nameOf(action));

function readCondition(objective: Table, { kinds }: Vocabulary): Condition {
  const until = objective.table("until", [...measures, "count"]);
  const [measure, another] = measures.filter((key) => until.has(key));
  if (!measure || another) objective.fail("until", `expected exactly one of ${measures.join(", ")}`);
  if (measure === "holy_sites" || measure === "powers_used") {
    if (until.has("count")) until.fail("count", `${measure} is itself the count`);
    return { measure, of: "", count: until.whole(measure, 1, 64) };
  }
  return {
    measure,
    of: until.oneOf(measure, measure === "doing" ? activities : kinds),
    count: until.whole("count", 1, 500, 1),
  };
}

function readScript(file: Table, vocabulary: Vocabulary): Script {
  const prose = (table: Table, key: string) => {
    const text = table.text(key, "");
    withKeys(text, (action) =>
      vocabulary.actions.includes(action) ? "" : table.fail(key, `no hotkey is named {${action}}`),
    );
    return text;
  };
  file.whole("version", 1, 1);
  const ids: string[] = [];
  const objectives = file
    .tables("objectives", ["id", "text", "help", "by_ear", "until", "urge", "beacon"])
    .map((table, at, all): Objective => {
      const id = table.text("id");
      if (ids.includes(id)) table.fail("id", `"${id}" is used twice`);
      if (!table.has("until") && at + 1 < all.length) table.fail("until", "only the last objective may be without one");
      ids.push(id);
      return {
        id,
        text: table.text("text"),
        help: prose(table, "help"),
        by_ear: prose(table, "by_ear"),
        until: table.has("until") ? readCondition(table, vocabulary) : undefined,
        urge: table.has("urge") ? table.oneOf("urge", vocabulary.kinds) : undefined,
        beacon: table.has("beacon") ? table.oneOf("beacon", beacons) : undefined,
      };
    });
  if (objectives.length === 0) file.fail("objectives", "there are none");
  const triggers = file.tables("triggers", ["after", "seconds", "say", "raid"]).map((table) => ({
    after: table.oneOf("after", ids),
    seconds: table.whole("seconds", 0, 3600, 0),
    say: prose(table, "say"),
    raid: table.whole("raid", 0, mostRaiders, 0),
  }));
  return { title: file.text("title"), seed: file.whole("seed", 0, 2 ** 32 - 1, 0), objectives, triggers };
}

export function parseScript(name: string, source: string, vocabulary: Vocabulary): Script {
  try {
    const keys = ["version", "title", "seed", "objectives", "triggers"];
    return readScript(new Table(parse(source.replace(/^\uFEFF/, "")), "", keys), vocabulary);
  } catch (error) {
    const [cause] = (error as Error).message.split("\n");
    throw new Error(error instanceof TomlError ? `${name}:${error.line}: ${cause}` : `${name}: ${cause}`);
  }
}
