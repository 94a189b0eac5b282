// How far the player has come in a mission, and which of its triggers are due.
import type { Sighting } from "@myriad/web/net";
import { ticksPerSecond } from "../state/catalogue";
import type { Realm } from "../state/realm";
import type { Condition, Objective, Script, Trigger } from "./script";

/** Plain data, so that it can outlast a reload. */
export interface Saved {
  /** The tick on which each finished objective was met. */
  metAt: number[];
  fired: number[];
}

export function measured({ measure, of }: Condition, realm: Realm, selected: readonly Sighting[]): number {
  switch (measure) {
    case "selected":
      return selected.filter(({ kind }) => kind === of).length;
    case "doing":
      return realm.own.filter(({ activity }) => activity === of).length;
    case "own":
      return realm.count(of);
    case "holy_sites":
      return realm.affairs?.holy_sites.length ?? 0;
    case "powers_used":
      return realm.affairs?.powers.filter(({ ready_at }) => ready_at > 0).length ?? 0;
  }
}

export class Progress {
  constructor(
    readonly script: Script,
    readonly saved: Saved = { metAt: [], fired: [] },
  ) {}

  get current(): Objective | undefined {
    return this.script.objectives[this.saved.metAt.length];
  }

  /** Returns the triggers that fire now. Each fires once. */
  advance(realm: Realm, selected: readonly Sighting[]): Trigger[] {
    const { metAt, fired } = this.saved;
    const isMet = (until?: Condition) => until && measured(until, realm, selected) >= until.count;
    while (isMet(this.current?.until)) metAt.push(realm.tick);
    return this.script.triggers.filter(({ after, seconds }, number) => {
      const since = metAt[this.script.objectives.findIndex(({ id }) => id === after)];
      const due = since !== undefined && realm.tick >= since + seconds * ticksPerSecond && !fired.includes(number);
      if (due) fired.push(number);
      return due;
    });
  }
}
