// The panels round the edge of the screen, and the keys that work them.
import { mapColour, rgb } from "@myriad/web/draw";
import { type Actor, Minimap, type Position, type Spot, spotOf } from "@myriad/web/map";
import { type Message, type PlayerNames, stepsPerTile } from "@myriad/web/net";
import type { Notices, Presenter } from "@myriad/web/shell";
import { button, element, type Hotkeys, refill, spaced, titled, write } from "@myriad/web/ui";
import type { Controls } from "../input/controls";
import type { Intent } from "../input/orders";
import type { GameEvent } from "../state/events";
import type { View } from "../state/view";
import { Alerts } from "./alerts";
import { CardGrid } from "./card_grid";
import { type CardEntry, card, powers } from "./command_card";
import { SelectionPanel } from "./selection_panel";
import { Shortcuts } from "./shortcuts";
import { countdownOf, showTreasury } from "./top_bar";

const [alarming, cheering] = [0xff7a33, 0xffffff].map(rgb);

const hints: Record<Intent["verb"], string> = {
  direct: "",
  attack_move: "an enemy, or where to fight toward",
  patrol: "the far end of the patrol",
  escort: "the unit to escort",
  repair: "the building to work on",
  rally: "where new units should go",
  take: "the item to pick up",
  enter: "a building of yours, or a cave",
  build: "where to build",
  cast: "where to cast it",
  invoke: "anywhere in sight",
};

export class Hud implements Presenter<GameEvent> {
  private readonly alerts = new Alerts();
  private readonly minimap: Minimap;
  private readonly card: CardGrid;
  private readonly powers: CardGrid;
  private readonly panel: SelectionPanel;
  private readonly shortcuts: Shortcuts;
  private framed = false;
  private page = 0;
  private selected = "";
  private firstSelected?: bigint;
  /** Of an entry that needs confirming, since the selection last changed. */
  private warned = false;
  /** The name of a card entry that the mission wants pressed. */
  highlighted?: string;
  onPack = () => {};

  constructor(
    private readonly view: View,
    private readonly controls: Controls,
    private readonly hotkeys: Hotkeys,
    names: PlayerNames,
    private readonly notices: Notices,
    private readonly send: (command: Message) => void,
  ) {
    const { tileMap, camera, realm } = view;
    const take = (entry: CardEntry | undefined, shift: boolean) =>
      entry ? this.take(entry, shift) : view.tell("No command on that key");
    this.card = new CardGrid(element("card"), "card", { realm, hotkeys, controls }, take);
    this.powers = new CardGrid(element("powers"), "power", { realm, hotkeys, controls }, take);
    this.panel = new SelectionPanel(view, names, send);
    this.shortcuts = new Shortcuts(view, hotkeys);
    this.minimap = new Minimap(element("minimap"), {
      tileMap,
      camera,
      colourOf: mapColour,
      press: controls.press.bind(controls),
    });
    controls.onChange = () => this.refresh();
    element("hud").addEventListener("click", () => this.refresh());
  }

  /** A hotkey's action, or "cancel". False if it meant nothing. */
  run(action: string, event: KeyboardEvent): boolean {
    const { view, controls } = this;
    const [grid, slot] = action.split("_");
    if (grid === "card") this.card.press(Number(slot), event.shiftKey);
    else if (grid === "power") this.powers.press(Number(slot), event.shiftKey);
    else if (action === "alert" && this.alerts.lastSpot) view.lookAt([this.alerts.lastSpot]);
    else if (action === "alert" || action === "selection") view.lookAt(view.selection.actors());
    else if (action === "cancel" && controls.aiming) {
      controls.aim();
      view.tell("Cancelled");
    } else if (action === "cancel" && view.selection.actors().length > 0) {
      view.selection.choose([]);
      view.tell("Nothing selected");
    } else if (!this.shortcuts.run(action, event)) return false;
    this.refresh();
    return true;
  }

  /** Of the card and then the powers, each with the action of its hotkey. */
  entries(): { action: string; entry: CardEntry }[] {
    return [...this.card.listed(), ...this.powers.listed()];
  }

  notice(event: GameEvent): void {
    if (event.type === "hurt") this.noteHurt(event.actor);
  }

  hear(reply: Message): void {
    const spot = reply.at ? spotOf(reply.at as Position) : undefined;
    if (reply.type === "denied") this.notices.answer(String(reply.reason));
    if (reply.type === "unreachable")
      this.notices.answer("There is no way there. Your units will get as close as they can.");
    if (reply.type === "site_changed") this.alert(reply.held ? "Holy site taken" : "Holy site lost", spot, !reply.held);
    if (reply.type !== "finished") return;
    const [name, { catalogue }] = [String(reply.name), this.view.realm];
    this.alert(
      `${titled(name)} ${catalogue.unit(name) ? "trained" : catalogue.upgrade(name) ? "studied" : "built"}`,
      spot,
    );
  }

  alert(text: string, spot?: Spot, urgent = false, topic = text): void {
    this.alerts.raise(text, spot, urgent, performance.now());
    this.view.presenters.notice({ type: "alerted", text, spot, urgent, topic });
    if (spot) this.minimap.ping(spot, urgent ? alarming : cheering);
  }

  clear(): void {
    this.framed = false;
    this.alerts.clear();
    this.controls.aim();
  }

  refresh(): void {
    const { view, controls } = this;
    const own = view.selection.own().map(({ latest }) => latest);
    const selected = [...new Set(own.map(({ kind }) => kind))].sort().join();
    if (own[0]?.id !== this.firstSelected) this.warned = false;
    this.firstSelected = own[0]?.id;
    if (selected !== this.selected) {
      this.selected = selected;
      this.page = 0;
      if (controls.intent.verb !== "invoke") controls.aim();
    }
    document.body.classList.toggle("watching", !view.commanding);
    this.card.show(view.commanding ? card(view.realm, own, this.page) : [], this.highlighted);
    this.powers.show(view.commanding ? powers(view.realm) : [], this.highlighted);
    this.panel.show();
    this.shortcuts.show();
    showTreasury(view.realm);
    write("countdown", countdownOf(view.realm));
    const objection = controls.preview()?.plots.at(-1)?.objection;
    write("hint", objection || this.hint());
    const alerts = this.alerts.current(performance.now());
    refill(element("alerts"), alerts, () =>
      alerts.map(({ text, spot, urgent, times }) =>
        button(times > 1 ? `${text} ×${times}` : text, () => view.lookAt(spot ? [spot] : []), urgent ? "urgent" : ""),
      ),
    );
  }

  frame(now: number): void {
    const { scenario, centre, arena_radius } = this.view.realm.catalogue.settings;
    // A match's minimap starts with every home on it.
    if (!this.framed && scenario === "match")
      this.minimap.frameOn(spotOf(centre), (3.2 * arena_radius) / stepsPerTile + 20);
    this.framed = true;
    this.minimap.draw(this.view.blips(), now);
  }

  private hint(): string {
    const { verb } = this.controls.intent;
    const key = (action: string) => this.hotkeys.spokenNameOf(action);
    if (verb === "direct") return "";
    if (!this.view.cursor.inUse)
      return `Click ${hints[verb]}${verb === "build" ? "; hold Shift to build several" : ""}`;
    return `Choose ${hints[verb]}, then press ${key("act")}${verb === "build" ? `. ${key("places")} finds a plot` : ""}`;
  }

  private take({ objection, effect, needsConfirming, label }: CardEntry, shift: boolean): void {
    const warned = this.warned;
    this.warned = false;
    if (objection) {
      this.notices.answer(`${label}: ${objection.toLowerCase()}`);
    } else if (effect === "more") {
      ++this.page;
      this.view.tell("Next page of commands");
    } else if (effect === "pack") {
      this.onPack();
    } else if (typeof effect === "object") {
      this.controls.aim(effect);
      this.view.tell(`${label}. ${this.hint()}`);
    } else if (needsConfirming && !warned) {
      this.warned = true;
      this.notices.answer(`Press again to ${label.toLowerCase()}`);
    } else {
      this.controls.aim();
      const commands = effect(shift);
      for (const command of commands) this.send(command);
      this.view.tell(commands[0]?.type === "train" ? `${label} queued` : label);
    }
  }

  private noteHurt(actor: Actor): void {
    const { x, y, kind } = actor.latest;
    if (!this.view.selection.owns(actor) || !this.alerts.isNewFight(actor, performance.now())) return;
    this.alert(`Your ${spaced(kind)} is under attack`, { x, y }, true, "attack");
  }
}
