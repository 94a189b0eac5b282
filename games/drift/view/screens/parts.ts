// What the screens are put together from.
import { box, button, type Child, make, write } from "@myriad/ui/dom";
import type { Sheet } from "@myriad/ui/sheet";
import type { Orders } from "../orders";
import type { Situation } from "../situation";

export interface Desk {
  sheet: Sheet;
  situation: Situation;
  orders: Orders;
}

/** The first cell of each row heads it. */
export function table(label: string, columns: string[], rows: Child[][]): HTMLElement {
  const row = ([first, ...rest]: Child[]) =>
    make("tr", {}, make("th", { scope: "row" }, first), ...rest.map((cell) => make("td", {}, cell)));
  const head = make("tr", {}, ...columns.map((column) => make("th", { scope: "col" }, column)));
  return make("table", { ariaLabel: label }, make("thead", {}, head), make("tbody", {}, ...rows.map(row)));
}

/** A button in a table, which must say by itself what it acts on. The sheet keeps the focus by that name, too. */
export function deed(label: string, subject: string, act: () => void): HTMLButtonElement {
  return Object.assign(button(label, act), { ariaLabel: `${label} ${subject}` });
}

export const footer = (sheet: Sheet, ...others: Child[]) =>
  box(
    "row end",
    ...others,
    button("Close", () => sheet.back(), "primary"),
  );

/** Figures that are rewritten where they stand, so that a click, an open list or a reader's place outlasts them. */
export class Figures {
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
