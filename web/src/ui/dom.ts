// Builds the page's elements. Strings become text nodes, so nothing that a user wrote is ever markup.

export type Child = Node | string | false | undefined;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function element<T extends HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no element with the id "${id}"`);
  return found as T;
}

export const box = (className: string, ...children: Child[]) => make("div", { className }, ...children);
export const faint = (...children: Child[]) => make("span", { className: "faint" }, ...children);
export const field = (label: string, control: HTMLElement) => make("label", {}, make("span", {}, label), control);

export function button(label: Child, onclick: (event: MouseEvent) => void, className = ""): HTMLButtonElement {
  // A click must not take the focus, or Space would press the button again.
  const onmousedown = (event: Event) => event.preventDefault();
  return make("button", { type: "button", className, onclick, onmousedown }, label);
}

/** A row whose buttons, such as "Join", make sense only with its heading. */
export function entry(heading: string, ...rest: Child[]): HTMLElement {
  return make("div", { className: "row entry", role: "group", ariaLabel: heading }, make("b", {}, heading), ...rest);
}

export type Option = readonly [value: string | number, text: string];

export function choice(
  label: string,
  options: readonly Option[],
  chosen: string | number,
  choose: (value: string) => void,
) {
  const items = options.map(([value, text]) =>
    make("option", { value: String(value), defaultSelected: value === chosen }, text),
  );
  const select = make("select", { ariaLabel: label }, ...items);
  let pointed = false;
  select.onpointerdown = select.onkeydown = ({ type }: Event) => {
    pointed = type === "pointerdown";
  };
  select.onchange = () => {
    choose(select.value);
    // The hotkeys come back after a click, but someone who is stepping through with the arrows keeps their place.
    if (pointed && !select.closest("dialog")) select.blur();
  };
  return select;
}

/** A link to pass on, with a button that copies it where the browser allows. */
export function shareable(label: string, link: string): HTMLElement {
  const input = make("input", { value: link, readOnly: true, ariaLabel: label });
  const copy = button("Copy", () => {
    input.select();
    navigator.clipboard?.writeText(link).then(
      () => copy.replaceChildren("Copied"),
      () => {},
    );
  });
  return box("row share", faint(label), input, copy);
}

export function write(target: Element | string, text: string): void {
  const written = typeof target === "string" ? element(target) : target;
  if (written.textContent !== text) written.textContent = text;
}

const shown = new WeakMap<Element, string>();

/** Refills the parent only when `state` has changed, so that a button outlasts the click that is pressing it. */
export function refill(parent: Element, state: unknown, children: () => Child[]): void {
  const key = JSON.stringify(state, (_, value) => (typeof value === "bigint" ? String(value) : value));
  if (shown.get(parent) === key) return;
  shown.set(parent, key);
  fill(parent, ...children());
}
