// A grid of buttons with hotkeys and a tooltip: the command card, or the nature powers.
import { box, button, element, faint, type Hotkeys, make, refill } from "@myriad/web/ui";
import { describeCardEntry } from "../audio/descriptions";
import type { Controls } from "../input/controls";
import type { Realm } from "../state/realm";
import type { CardEntry } from "./command_card";
import { glyph, picture } from "./icons";
import { seconds } from "./tooltips";

function tooltip({ label, about, price = {}, objection }: CardEntry, key: string) {
  const costs = Object.entries(price).filter(([, amount]) => amount > 0);
  const cost = ([what, amount]: [string, number]) =>
    what === "ticks"
      ? make("span", {}, glyph("time"), seconds(amount))
      : make("span", {}, glyph(what), `${amount} ${what}`);
  return [
    box("row", make("b", {}, label), key !== "" && make("kbd", {}, key)),
    costs.length > 0 && box("row price", ...costs.map(cost)),
    faint(about),
    !!objection && make("p", { className: "objection" }, objection),
  ];
}

export class CardGrid {
  private entries: (CardEntry | undefined)[] = [];
  private pointedAt?: number;

  /** The hotkey of a slot is the action `${actions}_${slot}`. */
  constructor(
    private readonly grid: HTMLElement,
    private readonly actions: string,
    private readonly game: { realm: Realm; hotkeys: Hotkeys; controls: Controls },
    private readonly take: (entry: CardEntry | undefined, shift: boolean) => void,
  ) {
    grid.onpointerleave = () => this.point(undefined);
  }

  press(slot: number, shift: boolean): void {
    this.take(this.entries[slot], shift);
  }

  listed(): { action: string; entry: CardEntry }[] {
    return this.entries.flatMap((entry, slot) => (entry ? { action: `${this.actions}_${slot}`, entry } : []));
  }

  /** The entry that is `highlighted` calls attention to itself. */
  show(entries: (CardEntry | undefined)[], highlighted?: string): void {
    this.entries = entries;
    const { art, teams } = this.game.realm;
    // An icon may load after its button was first shown.
    const slots = entries.map(
      (entry, slot) => entry && [entry.name, this.keyOf(slot), art.kinds.get(entry.name)?.icon],
    );
    refill(this.grid, [slots, teams.viewer], () =>
      entries.map((entry, slot) => (entry ? this.buttonFor(entry, slot) : box("slot"))),
    );
    const intent = JSON.stringify(this.game.controls.intent);
    for (const [slot, entry] of entries.entries()) {
      if (!entry) continue;
      const shown = this.grid.children[slot] as HTMLElement;
      const [left, whole] = entry.wait ?? [0, 1];
      shown.classList.toggle("barred", Boolean(entry.objection));
      shown.classList.toggle("highlighted", entry.name === highlighted);
      shown.ariaDescription = describeCardEntry(entry);
      shown.ariaPressed = typeof entry.effect === "object" ? String(JSON.stringify(entry.effect) === intent) : null;
      shown.style.setProperty("--wait", `${Math.ceil((100 * left) / Math.max(whole, 1))}%`);
    }
    if (this.pointedAt !== undefined) this.point(this.pointedAt);
  }

  private keyOf(slot: number): string {
    return this.game.hotkeys.nameOf(`${this.actions}_${slot}`);
  }

  private buttonFor({ name, label }: CardEntry, slot: number): HTMLElement {
    const made = button(picture(this.game.realm, name), (event) => this.press(slot, event.shiftKey), "slot");
    made.append(make("kbd", {}, this.keyOf(slot)), make("small", {}, label));
    made.onpointerenter = made.onfocus = () => this.point(slot);
    made.onpointerleave = made.onblur = () => this.point(undefined);
    return made;
  }

  private point(slot: number | undefined): void {
    this.pointedAt = slot;
    const entry = slot === undefined ? undefined : this.entries[slot];
    const key = this.keyOf(slot ?? 0);
    refill(element("tooltip"), [entry?.name, entry?.objection, key], () => (entry ? tooltip(entry, key) : []));
  }
}
