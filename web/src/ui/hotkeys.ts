// Which key does what. Keys go by their place on the keyboard, so that a cluster holds together on every layout.
import { localStore } from "../util/storage";

export type Binding = readonly [action: string, label: string, code: string];

/** These always mean the same, or only modify other keys. */
const reserved = /^(Escape|Tab|(Shift|Control|Alt|Meta)(Left|Right))$/;
const isBindable = (code: unknown): code is string =>
  typeof code === "string" && /^\w{1,24}$/.test(code) && !reserved.test(code);

const symbols: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Backspace: "⌫",
  Period: ".",
  Comma: ",",
  Equal: "=",
  Minus: "-",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Slash: "/",
  Semicolon: ";",
  Quote: "'",
  Backquote: "`",
};

/** False while the player is typing, is in a dialog, or is about to press the button that has the focus. */
export function isForGame({ target, altKey, code }: KeyboardEvent): boolean {
  if (altKey || document.querySelector("dialog[open]")) return false;
  if (target instanceof HTMLButtonElement) return code !== "Space" && code !== "Enter";
  return !(target instanceof HTMLInputElement || target instanceof HTMLSelectElement);
}

export class Hotkeys {
  private codes = new Map<string, string>();

  constructor(
    readonly bindings: readonly Binding[],
    private readonly store: Pick<typeof localStore, "parsed" | "set"> = localStore,
  ) {
    this.useDefaults();
    for (const [action, code] of Object.entries(store.parsed("hotkeys") ?? {})) this.assign(action, code);
  }

  codeOf(action: string): string {
    return this.codes.get(action) ?? "";
  }

  /** As it would be printed on the key. */
  nameOf(action: string): string {
    const code = this.codeOf(action);
    return symbols[code] ?? this.spokenNameOf(action);
  }

  /** In words, since a screen reader may skip punctuation. */
  spokenNameOf(action: string): string {
    const name = this.codeOf(action).replace(/^(Key|Digit)/, "");
    return name.replace(/^(Bracket|Arrow)(\w+)/, "$2$1").replace(/(?<=[a-z])(?=[A-Z\d])/g, " ");
  }

  actionOf(code: string): string | undefined {
    return [...this.codes].find((entry) => entry[1] === code)?.[0];
  }

  /** An action that had the key gets this one's old key, so none is ever left without. False for a reserved key. */
  rebind(action: string, code: string): boolean {
    if (!this.assign(action, code)) return false;
    this.store.set("hotkeys", JSON.stringify(Object.fromEntries(this.codes)));
    return true;
  }

  reset(): void {
    this.useDefaults();
    this.store.set("hotkeys", "{}");
  }

  private useDefaults(): void {
    this.codes = new Map(this.bindings.map(([action, , code]) => [action, code]));
  }

  private assign(action: string, code: unknown): boolean {
    if (!this.codes.has(action) || !isBindable(code)) return false;
    const rival = this.actionOf(code);
    if (rival) this.codes.set(rival, this.codeOf(action));
    this.codes.set(action, code);
    return true;
  }
}
