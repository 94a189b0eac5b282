// What passes between the page and the worker that holds its connection and replica.

export const stepsPerTile = 256;

/** An object of the JSON protocol. */
export interface Message {
  type: string;
  [field: string]: unknown;
}

/** As `myriad_client_status` writes it. */
export interface Status {
  game: string;
  mode: "world" | "match" | "replay";
  /** Rises whenever the world is replaced instead of stepped. */
  epoch: number;
  hash: string;
  inputDelayTicks: number;
  ticksPerSecond: number;
  sightSteps: number;
  seed: string;
  width: number;
  height: number;
  groundRevision: number;
  /** Whose view this is. With 0, everything is in sight. */
  player: number;
  tick: number;
  checksums: number;
  mismatches: number;
  known: [x: number, y: number][];
  names: string[];
  /** Only in a world in space, which has no ground, and whose entities are read by space/bodies.ts. */
  space?: Space;
}

export type Triple = readonly [x: number, y: number, z: number];

export interface Space {
  /** How many ticks past `tick` the bodies have been predicted. */
  lead: number;
  /** The id of the body that lengths are measured from, or "0". */
  following: string;
  /** The celestial that it is under, or -1. */
  frame: number;
  /** Its velocity in that frame, in metres a second. */
  velocity: Triple;
  /** Where each celestial is. */
  sky: Triple[];
  /** Its whole state. */
  own?: unknown;
}

export interface ChunkTiles {
  x: number;
  y: number;
  tiles: Uint8Array;
}

/** The newest tick, with the ground and replies that have come since the last update. */
export interface Update {
  status: Status;
  entities: ArrayBuffer;
  chunks: ChunkTiles[];
  replies: Message[];
  /** The game's settings, when they have changed. */
  settings?: unknown;
  /** The published records of the viewer and of the owners in sight. */
  records: Map<number, unknown>;
  bytesPerSecond: number;
}

/** The fields of a login. With none, it is a guest's. */
export interface Credentials {
  token?: string;
  name?: string;
  password?: string;
  create?: boolean;
  invite?: string;
}

/** Where a login leads. With none of these, to the world. */
export interface Destination {
  lobby?: boolean;
  room?: string;
  /** For the game, which may use it to place a newcomer. */
  ticket?: string;
}

export interface Welcome {
  token: string;
  name: string;
  player: string;
  place: "world" | "lobby" | "room";
}

/** What the page can ask of a replay. Speed is in percent, and 0 pauses. */
export type ReplayControl = { speed: number } | { seek: number } | { close: true };

/** How this window stands as a helper with the server's jobs. */
export interface Helping {
  stage: "off" | "asking" | "on_trial" | "voter" | "resting" | "excluded" | "refused";
  /** For a refusal. */
  reason: string;
  jobsDone: number;
}

export type WorkerEvent =
  | { kind: "joined"; welcome: Welcome }
  | { kind: "lost"; reason: string; retryMs: number }
  /** The server refused the login or sent the player away. The link stays down until the next `start`. */
  | { kind: "shut_out"; reason: string; expiredToken?: string }
  | { kind: "stale"; reason: string }
  | { kind: "failed"; reason: string }
  /** Word that does not wait for a tick. */
  | { kind: "told"; message: Message }
  | { kind: "answer"; question: number; message: Message }
  | { kind: "helping"; helping: Helping }
  | { kind: "update"; update: Update };

export type PageEvent =
  | { kind: "load"; url: string }
  | { kind: "start"; url: string; credentials: Credentials; destination: Destination; streamed: boolean }
  | { kind: "command"; command: Message; question?: number }
  | { kind: "ready" }
  | { kind: "help"; percent: number }
  | { kind: "view"; player: number }
  | { kind: "open_replay"; bytes: ArrayBuffer; page: string; question: number }
  | { kind: "steer_replay"; control: ReplayControl };
