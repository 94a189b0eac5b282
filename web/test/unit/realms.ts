// A realm under the shipped balance, and things to put in it.
import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { Realm } from "../../../games/frontier/view/state/realm";
import type { Status } from "../../src/net/messages";
import type { Sighting } from "../../src/net/snapshot";

export const shipped = (file: string) =>
  readFileSync(new URL(`../../../games/frontier/${file}`, import.meta.url), "utf8");

export const [me, ally, foe] = [7, 8, 9];

/** As the client gives it, with every key present. Lengths stay in the file's measure. */
export function shippedSettings() {
  type Entry = { cost?: object };
  const file = parse(shipped("balance.toml")) as unknown as Record<string, Entry[]>;
  const blanks = { ticks: 0, needs: "", abilities: [], damage: 0, range: 0, mana: 0, level: 1, tileMap: "none" };
  const whole = (list: Entry[], more = {}) =>
    list.map((entry) => ({ ...blanks, ...more, ...entry, cost: { food: 0, wood: 0, gold: 0, ...entry.cost } }));
  const lists = ["buildings", "deposits", "upgrades", "spells"].map((name) => [name, whole(file[name])]);
  return { ...Object.fromEntries(lists), units: whole(file.units, { supply: 1 }), realm: file.realm };
}

let ids = 0n;

export function thing(kind: string, owner: number, more: Partial<Sighting> = {}): Sighting {
  const usual = { x: 50, y: 50, radius: 1, inSight: true, health: 9, mostHealth: 9, progress: 100, details: [] };
  return { id: ++ids, kind, owner, activity: "none", ...usual, ...more } as Sighting;
}

export function realmWith(
  own: Sighting[],
  goods = { food: 999, wood: 999, gold: 999 },
  settings = shippedSettings(),
): Realm {
  const realm = new Realm();
  realm.take(
    { status: { tick: 100, player: me } as Status, settings, records: new Map([[me, { allies: [ally] }]]) },
    own,
  );
  realm.hear({ type: "treasury", goods, supply: 9, most_supply: 15 });
  realm.hear({ type: "affairs", upgrades: [], heroes: [], powers: [], holy_sites: [], shield_until: 0 });
  return realm;
}
