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

export type LinkEvent =
  | { kind: "joined"; token: string; resumed: boolean }
  | { kind: "lost"; reason: string; retryMs: number }
  | { kind: "stale"; reason: string }
  | { kind: "failed"; reason: string }
  | { kind: "update"; update: Update };

export type PageEvent =
  { kind: "start"; url: string; token: string } | { kind: "command"; command: Message } | { kind: "ready" };
