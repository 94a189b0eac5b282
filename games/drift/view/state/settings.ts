// The parts of rules/settings.h that the page reads.

export interface Celestial {
  name: string;
  kind: "star" | "planet" | "moon" | "site";
  parent: number;
  radius_metres: number;
  orbit_metres: number;
}

export interface Site {
  name: string;
  celestial: number;
  station: boolean;
  rocks: number;
  /** These three are goods, or past the last for none. */
  ore: number;
  makes: number;
  needs: number;
}

export interface Hull {
  name: string;
  price: number;
  health: number;
  hold: number;
  speed: number;
  damage: number;
  mining: number;
  bays: boolean;
}

export interface Settings {
  celestials: Celestial[];
  sites: Site[];
  hulls: Hull[];
  goods: { name: string }[];
  factions: { name: string; pirate: boolean }[];
  rules: { bolt_speed: number; beam_range: number; dock_range: number };
  home: number;
  free_for_all: boolean;
}
