// A table whose figures change in place, so that the focus, a selection and a screen reader's place all outlast them.
import { element, fill, make, write } from "@myriad/web/ui";

export interface Row {
  /** The first is the row's heading. */
  cells: (string | number)[];
  /** It tells rows apart, where their headings do not. */
  key?: string;
  /** It makes the heading a button. */
  choose?(): void;
  /** From 0 to 1, drawn as a bar after the last cell. */
  share?: number;
}

export class Table {
  private readonly caption = make("caption");
  private readonly body = make("tbody");
  private readonly rows = new Map<string, HTMLTableRowElement>();
  private readonly holder: HTMLElement;

  constructor(id: string, name: string, columns: string[]) {
    const head = make("thead", {}, make("tr", {}, ...columns.map((column) => make("th", { scope: "col" }, column))));
    this.holder = element(id);
    Object.assign(this.holder, { className: "scroller", tabIndex: 0, role: "group", ariaLabel: name, hidden: true });
    fill(this.holder, make("table", {}, this.caption, head, this.body));
  }

  show(caption: string, rows: Row[]): void {
    this.holder.hidden = false;
    write(this.caption, caption);
    const wanted = new Map(rows.map((row) => [row.key ?? String(row.cells[0]), row]));
    const focused = [...this.rows.values()].find((row) => row.contains(document.activeElement));
    for (const [key, row] of this.rows) {
      if (wanted.has(key)) continue;
      if (row === focused) this.holder.focus();
      row.remove();
      this.rows.delete(key);
    }
    // Moving a row would take the focus from it, so the others are moved around that one.
    let next = this.body.firstElementChild;
    for (const [key, row] of wanted) {
      const shown = this.rows.get(key) ?? this.add(key, row);
      for (const [nth, cell] of row.cells.entries()) write(shown.cells[nth].children[0], cell.toLocaleString("en"));
      shown.querySelector<HTMLElement>(".bar")?.style.setProperty("width", `${6 * (row.share ?? 0)}rem`);
      if (shown === next || shown === focused) next = shown.nextElementSibling;
      else this.body.insertBefore(shown, next);
    }
  }

  private add(key: string, { cells, choose, share }: Row): HTMLTableRowElement {
    const heading = choose ? make("button", { type: "button", onclick: choose }) : make("span");
    const rest = cells.slice(1).map(() => make("td", {}, make("span")));
    if (share !== undefined) rest.at(-1)?.append(make("span", { className: "bar" }));
    const row = make("tr", {}, make("th", { scope: "row" }, heading), ...rest);
    this.rows.set(key, row);
    return row;
  }
}
