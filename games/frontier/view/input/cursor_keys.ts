// Playing without a pointer: the keys that move the cursor, select and order with it, and ask questions.
import { Cycle, type Ear } from "@myriad/web/audio";
import { distance } from "@myriad/web/map";
import { type Hotkeys, sentences } from "@myriad/web/ui";
import {
  describe,
  describeCardEntry,
  describeMany,
  kindsOf,
  nameOf,
  phrase,
  tally,
  whereIs,
} from "../audio/descriptions";
import { goods, situation } from "../audio/summary";
import type { Hud } from "../hud/hud";
import type { View } from "../state/view";
import type { Controls } from "./controls";
import {
  clearPlots,
  deposits,
  groundAt,
  ownBuildings,
  ownUnits,
  places,
  type Stop,
  surroundings,
  threats,
} from "./cursor_stops";

const strideTiles = 8;
const alikeTiles = 15;
const crowdTiles = 2;
const steps: Record<string, [east: number, south: number]> = {
  pan_left: [-1, 0],
  pan_right: [1, 0],
  pan_up: [0, -1],
  pan_down: [0, 1],
};
const rounds: Record<string, (view: View) => Stop[]> = {
  units: ownUnits,
  buildings: ownBuildings,
  threats,
  deposits,
  places,
};

export class CursorKeys {
  private readonly stops = new Cycle<Stop>(({ key }) => key);
  private readonly entries = new Cycle<{ action: string; words: string }>(({ action }) => action);
  /** The last key that was not a question, and where the cursor was when it was first pressed. */
  private round = { action: "", from: { x: 0, y: 0 } };

  constructor(
    private readonly view: View,
    private readonly ear: Ear,
    private readonly game: { controls: Controls; hud: Hud; hotkeys: Hotkeys },
  ) {}

  /** False if the action is not one of these. It must be shown every action. */
  run(action: string, event: KeyboardEvent): boolean {
    const { cursor } = this.view;
    if (this.ask(action, event.shiftKey)) return true;
    const round = action.replace("last_offer", "next_offer");
    if (round !== this.round.action) {
      this.round = { action: round, from: cursor.spot };
      for (const cycle of [this.stops, this.entries]) cycle.restart();
    }
    if (steps[action] && cursor.inUse) this.step(steps[action], event.shiftKey ? strideTiles : 1);
    else if (rounds[action]) this.visit(action, event.shiftKey);
    else if (action === "next_offer" || action === "last_offer") this.explain(action === "last_offer");
    else if (action === "select") this.select(event);
    else if (action === "act") this.game.controls.pressAtCursor(event.shiftKey);
    else return false;
    cursor.inUse = true;
    return true;
  }

  /** What is at the cursor, and where that is. */
  here(): string {
    const { view } = this;
    const { spot } = view.cursor;
    const thing = view.thingAtCursor();
    const crowd = view.things().filter((other) => other !== thing && distance(other, spot) <= crowdTiles);
    return sentences(
      phrase(thing && describe(view.realm, thing.latest), groundAt(view, spot), whereIs(spot, view)),
      crowd.length > 0 && `close by, ${tally(kindsOf(crowd))}`,
      this.objection(),
    );
  }

  private ask(action: string, shift: boolean): boolean {
    const { view, ear } = this;
    if (action === "here") this.say(...(shift ? this.around() : [this.here()]));
    else if (action === "happening") this.say(...situation(view, performance.now()));
    else if (action === "goods") this.say(goods(view.realm));
    else if (action === "card") this.listCard();
    else if (action === "radar") ear.sweep();
    else if (action === "repeat") ear.repeat(shift);
    else if (action === "target") this.aimIndicator(!shift);
    else return false;
    view.cursor.inUse = true;
    return true;
  }

  private say(...parts: (string | false | undefined)[]): void {
    this.view.tell(sentences(...parts));
  }

  private around(): string[] {
    const near = surroundings(this.view);
    return near.length > 0 ? near : ["nothing known nearby"];
  }

  private objection(): string | undefined {
    const plot = this.game.controls.preview()?.plots.at(-1);
    return plot && (plot.objection || "clear to build");
  }

  private step([east, south]: [number, number], tiles: number): void {
    const { view } = this;
    const moved = view.cursor.step(east * tiles, south * tiles);
    const thing = view.thingAtCursor();
    const what = thing ? nameOf(view.realm, thing.latest) : groundAt(view, view.cursor.spot);
    this.say(!moved && "edge of the map", what, this.objection());
  }

  private visit(action: string, backward: boolean): void {
    const { view } = this;
    const building = action === "places" ? this.game.controls.buildingAimed() : undefined;
    const all = building ? clearPlots(view, building, this.round.from) : rounds[action](view);
    const step = this.stops.step(all, backward, performance.now());
    if (!step) {
      this.say(building ? "no clear plot nearby" : `no ${action} known`);
      return;
    }
    const { spot, thing, words } = step.thing;
    const selects = thing && (action === "units" || action === "buildings") && !this.game.controls.aiming;
    view.cursor.moveTo(spot, thing);
    if (selects) view.selection.choose([thing]);
    this.say(phrase(words, words !== "home" && whereIs(spot, view), `${step.place} of ${step.count}`));
  }

  private select({ shiftKey, ctrlKey }: KeyboardEvent): void {
    const { selection, realm, tracker } = this.view;
    const thing = this.view.thingAtCursor();
    if (!thing?.latest.inSight) {
      this.say("nothing here to select");
      return;
    }
    const isAlike = ({ latest }: typeof thing) =>
      latest.kind === thing.latest.kind && distance(latest, thing) <= alikeTiles;
    if (ctrlKey) selection.choose(tracker.ownedBy(thing.latest.owner).filter(isAlike), shiftKey);
    else if (shiftKey) selection.toggle(thing);
    else selection.choose([thing]);
    this.say(`selected ${describeMany(realm, selection.actors()) || "nothing"}`);
  }

  private aimIndicator(on: boolean): void {
    const { view } = this;
    const thing = view.thingAtCursor();
    view.target = on ? (thing ?? view.cursor.spot) : undefined;
    this.say(on ? `indicator on ${thing ? nameOf(view.realm, thing.latest) : "this spot"}` : "indicator off");
  }

  private listCard(): void {
    const { hud, hotkeys } = this.game;
    const { realm, selection } = this.view;
    const open = hud.entries().filter(({ action, entry }) => action.startsWith("card") || !entry.objection);
    this.say(
      describeMany(realm, selection.actors()) || "nothing selected",
      ...open.map(({ action, entry }) => `${entry.label}, ${hotkeys.spokenNameOf(action)}`),
    );
  }

  private explain(backward: boolean): void {
    const { hud, hotkeys } = this.game;
    const all = hud.entries().map(({ action, entry }) => {
      return { action, words: sentences(`${entry.label}, ${hotkeys.spokenNameOf(action)}`, describeCardEntry(entry)) };
    });
    this.say(this.entries.step(all, backward, performance.now())?.thing.words ?? "nothing is on offer");
  }
}
