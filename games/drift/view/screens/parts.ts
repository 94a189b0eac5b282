// What the screens are put together from.
import { box, button, type Child, type Dialog, make, write } from "@myriad/web/ui";
import type { Orders } from "../input/orders";
import type { World } from "../state/world";

export interface ScreenContext {
  dialog: Dialog;
  world: World;
  orders: Orders;
}

/** The first cell of each row heads it. */
export function table(label: string, columns: string[], rows: Child[][]): HTMLElement {
  const row = ([first, ...rest]: Child[]) =>
    make("tr", {}, make("th", { scope: "row" }, first), ...rest.map((cell) => make("td", {}, cell)));
  const head = make("tr", {}, ...columns.map((column) => make("th", { scope: "col" }, column)));
  return make("table", { ariaLabel: label }, make("thead", {}, head), make("tbody", {}, ...rows.map(row)));
}

/** A button in a table, which must say by itself what it acts on. The dialog keeps the focus by that name, too. */
export function rowButton(label: string, subject: string, act: () => void): HTMLButtonElement {
  return Object.assign(button(label, act), { ariaLabel: `${label} ${subject}` });
}

export const footer = (dialog: Dialog, ...others: Child[]) =>
  box(
    "row end",
    ...others,
    button("Close", () => dialog.back(), "primary"),
  );

/** Texts that are rewritten in place, so that a click, an open list or a reader's place outlasts them. */
export class LiveText {
  private readonly shown = new Map<HTMLElement, () => string>();

  live(read: () => string): HTMLElement {
    const made = make("span", {}, read());
    this.shown.set(made, read);
    return made;
  }

  update(): void {
    for (const [figure, read] of this.shown) write(figure, read());
  }

  clear(): void {
    this.shown.clear();
  }
}
