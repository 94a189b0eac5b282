// What the server tells a player of their affairs, as in rules/briefing.h and rules/ship.h.

const doings = {
  manual: "by hand",
  hold: "holding",
  mine: "mining",
  escort: "escorting",
  patrol: "patrolling",
  defend: "defending",
  dock: "docking",
  travel: "travelling",
  attack: "attacking",
  approach: "approaching",
  undock: "undocking",
  salvage: "salvaging",
};

export type Duty = keyof typeof doings;
export const dutyWords = (duty: Duty) => doings[duty];

export interface Company {
  credits: number;
  stores: { site: number; good: number; amount: number }[];
}

export interface FleetShip {
  id: string;
  hull: number;
  duty: Duty;
  site: number;
  docked: boolean;
  /** The ship that it is docked in, or "0". */
  carrier: string;
  health: number;
  cargo: number;
}

export interface Crate {
  id: string;
  good: number;
  amount: number;
}

export interface Market {
  prices: { buy: number; sell: number; stock: number }[];
}

export interface FlownShip {
  hull: number;
  phase: "flying" | "cruising" | "docked" | "carried";
  health: number;
  target: string;
  controls: { assist: boolean };
  orders: { duty: Duty; site: number };
  cargo: { good: number; amount: number }[];
  /** Tonnes of crates and ships. */
  stowed: number;
}
