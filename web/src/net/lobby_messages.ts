// The lobby's replies, as docs/authors/matches.md gives them.

export interface SeatPlan {
  team: number;
  computer: boolean;
  /** Empty for the first that the listing names. */
  difficulty: string;
}

export interface RoomTerms {
  title: string;
  listed: boolean;
  map: string;
  seed: number;
  victory: string;
  /** What the host has asked for. `delivery` says what the match has. */
  lockstep: boolean;
  seats: SeatPlan[];
}

export interface Room extends RoomTerms {
  code: string;
  stage: "gathering" | "playing" | "over";
  host: string;
  paused_by: number;
  seat: number;
  seats: (SeatPlan & {
    player: string;
    name: string;
    connected: boolean;
    lagging: boolean;
    allows_watching: boolean;
    watchable: boolean;
  })[];
  spectators: { player: string; name: string }[];
  delivery: "views" | "lockstep";
  /** Of a spectator's view of everything. */
  delay_seconds: number;
  /** The seat whose view this player has live, or 0. */
  view: number;
}

export interface Listing {
  world: boolean;
  maps: string[];
  victories: string[];
  difficulties: string[];
  most_seats: number;
  rooms: (Pick<Room, "code" | "title" | "stage" | "map" | "victory"> & {
    seats: number;
    open: number;
    yours: boolean;
  })[];
  replays: { name: string; title: string; players: string[]; ticks: number; ended_at: number }[];
}

export interface Score {
  ending: "decided" | "abandoned" | "desync" | "too_long" | "stopped" | "crashed";
  tick: number;
  hash: string;
  replay: string;
  seats: { name: string; team: number; fate: "playing" | "won" | "lost"; scores: { name: string; points: number }[] }[];
}

export interface ReplayInfo {
  title: string;
  firstTick: number;
  lastTick: number;
  seats: { name: string; team: number }[];
  players: number[];
  score: Score | null;
  warning: string;
}

export const isOpenSeat = (seat: Room["seats"][number]) => !seat.computer && seat.player === "0";
export const seatName = (seat: Room["seats"][number]) => seat.name || (seat.computer ? "Computer" : "Open");
