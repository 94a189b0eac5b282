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
  ticksPerSecond: number;
  sightSteps: number;
  seed: string;
  width: number;
  height: number;
  groundRevision: number;
  player: number;
  tick: number;
  checksums: number;
  mismatches: number;
  known: [x: number, y: number][];
  names: string[];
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

export type LinkEvent =
  | { kind: "joined"; token: string; name: string; resumed: boolean }
  | { kind: "lost"; reason: string; retryMs: number }
  /** The server refused the login or sent the player away. The link stays down until the next `start`. */
  | { kind: "shut_out"; reason: string }
  | { kind: "stale"; reason: string }
  | { kind: "failed"; reason: string }
  /** An answer to `register`, or word from the server itself. These do not wait for a tick. */
  | { kind: "told"; message: Message }
  | { kind: "update"; update: Update };

export type PageEvent =
  { kind: "start"; url: string; credentials: Credentials } | { kind: "command"; command: Message } | { kind: "ready" };
