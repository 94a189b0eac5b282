// A grid of buttons with hotkeys and a tooltip: the command card, or the nature powers.
import type { Hotkeys } from "@myriad/hotkeys";
import { box, button, element, faint, make, refill } from "@myriad/ui/dom";
import type { Controls } from "../controls";
import { seconds } from "../descriptions";
import { describeOffer } from "../ear/words";
import type { Offer } from "../offers";
import type { Realm } from "../realm";
import { glyph, picture } from "./icons";

function tooltip({ label, about, price = {}, objection }: Offer, key: string) {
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

export class OfferGrid {
  private offers: (Offer | undefined)[] = [];
  private pointedAt?: number;

  /** The hotkey of a slot is the action `${actions}_${slot}`. */
  constructor(
    private readonly grid: HTMLElement,
    private readonly actions: string,
    private readonly game: { realm: Realm; hotkeys: Hotkeys; controls: Controls },
    private readonly take: (offer: Offer | undefined, shift: boolean) => void,
  ) {
    grid.onpointerleave = () => this.point(undefined);
  }

  press(slot: number, shift: boolean): void {
    this.take(this.offers[slot], shift);
  }

  offered(): { action: string; offer: Offer }[] {
    return this.offers.flatMap((offer, slot) => (offer ? { action: `${this.actions}_${slot}`, offer } : []));
  }

  /** The offer that is `urged` calls attention to itself. */
  show(offers: (Offer | undefined)[], urged?: string): void {
    this.offers = offers;
    const state = [offers.map((offer, slot) => offer && [offer.name, this.keyOf(slot)]), this.game.realm.teams.viewer];
    refill(this.grid, state, () => offers.map((offer, slot) => (offer ? this.buttonFor(offer, slot) : box("slot"))));
    const intent = JSON.stringify(this.game.controls.intent);
    for (const [slot, offer] of offers.entries()) {
      if (!offer) continue;
      const shown = this.grid.children[slot] as HTMLElement;
      const [left, whole] = offer.wait ?? [0, 1];
      shown.classList.toggle("barred", Boolean(offer.objection));
      shown.classList.toggle("urged", offer.name === urged);
      shown.ariaDescription = describeOffer(offer);
      shown.ariaPressed = typeof offer.deed === "object" ? String(JSON.stringify(offer.deed) === intent) : null;
      shown.style.setProperty("--wait", `${Math.ceil((100 * left) / Math.max(whole, 1))}%`);
    }
    if (this.pointedAt !== undefined) this.point(this.pointedAt);
  }

  private keyOf(slot: number): string {
    return this.game.hotkeys.nameOf(`${this.actions}_${slot}`);
  }

  private buttonFor({ name, label }: Offer, slot: number): HTMLElement {
    const made = button(picture(this.game.realm, name), (event) => this.press(slot, event.shiftKey), "slot");
    made.append(make("kbd", {}, this.keyOf(slot)), make("small", {}, label));
    made.onpointerenter = made.onfocus = () => this.point(slot);
    made.onpointerleave = made.onblur = () => this.point(undefined);
    return made;
  }

  private point(slot: number | undefined): void {
    this.pointedAt = slot;
    const offer = slot === undefined ? undefined : this.offers[slot];
    const key = this.keyOf(slot ?? 0);
    refill(element("tooltip"), [offer?.name, offer?.objection, key], () => (offer ? tooltip(offer, key) : []));
  }
}
