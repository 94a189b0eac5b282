// All that an author of a page meets. docs/authors/pages.md explains it.

/** In thousandths of a tile, as commands take it. */
export type Position = readonly [x: number, y: number];

/** What a game says and is told. `myriad-types` writes one of these from the game's own descriptions. */
export interface Schema {
  command: { type: string };
  notice: { type: string };
  settings: unknown;
}

/** For a game whose types have not been generated. */
export interface AnySchema {
  command: { type: string; [field: string]: unknown };
  notice: { type: string; [field: string]: unknown };
  settings: unknown;
}

/** An entity in sight, as its `Look` shows it on the latest tick. */
export interface Thing {
  id: string;
  kind: string;
  /** Zero is nobody. */
  owner: number;
  mine: boolean;
  /** In tiles, with y to the south. */
  x: number;
  y: number;
  at: Position;
  radius: number;
  health: number;
  mostHealth: number;
  activity: string;
  variant: number;
  progress: number;
  /** By the names in `Options.details`. Only the player's own have any. */
  details: Record<string, number>;
}

export type Answer = { type: "accepted"; tick: number } | { type: "refused"; reason: string };

export interface Action<S extends Schema = AnySchema> {
  label: string;
  /** A `KeyboardEvent.code`, such as "Space" or "KeyF". The player may change it. */
  key: string;
  /** `target` is what the player has picked, if anything. */
  command(me: Thing, target: Thing | undefined, game: Game<S>): S["command"] | undefined;
}

export interface Options<S extends Schema = AnySchema> {
  title: string;
  /** What the player is to do. It is shown and spoken on arrival. */
  about?: string;
  /** The kind that the camera and the ear follow. By default, any of the player's entities. */
  avatar?: string;
  /** Names for `Look::details`, in order. */
  details?: readonly string[];
  /** The address of an art manifest. */
  art?: string;
  /** The command that sends the avatar somewhere: for a click, the arrows, and a target that was picked by ear. */
  goTo?(to: Position, me: Thing, game: Game<S>): S["command"] | undefined;
  actions?: readonly Action<S>[];
  /** A line that stays on the screen, and is spoken when it changes. */
  status?(me: Thing, game: Game<S>): string | undefined;
  /** For each of the game's notices and briefings. What it returns is shown and spoken. */
  hear?(notice: S["notice"], game: Game<S>): string | undefined;
  /** After each tick that the page takes. */
  tick?(game: Game<S>): void;
  /** Whether the menu lets the player help with the game's jobs. */
  jobs?: boolean;
  /** By default, "myriad-client.wasm" beside the page. */
  wasm?: string;
  /** By default, "ws" beside the page. */
  server?: string;
}

export interface Game<S extends Schema = AnySchema> {
  /** Undefined before the first tick, and while the player has no avatar. */
  readonly me: Thing | undefined;
  readonly player: number;
  readonly tick: number;
  readonly status?: { mode: "world" | "match" | "replay"; checksums: number; mismatches: number };
  readonly settings?: S["settings"];
  /** The latest notice of each type. */
  readonly briefing: { [Notice in S["notice"] as Notice["type"]]?: Notice };
  /** How each kind has been drawn. */
  readonly drawn: Readonly<Record<string, "model" | "card" | "figure" | "placeholder">>;
  /** Nearest first. */
  things(): Thing[];
  nameOf(player: number): string;
  pixelOf(spot: { x: number; y: number }): { x: number; y: number };
  /** A refusal is also shown and spoken. */
  send(command: S["command"]): Promise<Answer>;
  /** Shows it for a moment, and speaks it. */
  say(text: string): void;
}
