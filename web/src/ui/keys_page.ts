// Lets the player choose the key for each action.
import type { Hotkeys } from "../hotkeys";
import { box, button, faint, make } from "./dom";
import type { Page, Sheet } from "./sheet";

export function keysPage(sheet: Sheet, hotkeys: Hotkeys): Page {
  let listening: string | undefined;
  const page: Page = {
    name: "hotkeys",
    state: () => [listening, hotkeys.bindings.map(([action]) => hotkeys.codeOf(action))],
    draw: () => [
      make("h2", {}, "Hotkeys"),
      faint("Choose an action, then press its new key. If that one is taken, the two are swapped."),
      box("keys", ...hotkeys.bindings.map(([action, label]) => row(action, label))),
      box(
        "row end",
        button("Restore the defaults", reset),
        button("Done", () => sheet.back(), "primary"),
      ),
    ],
  };

  function row(action: string, label: string): HTMLElement {
    const key = button(listening === action ? "Press a key" : hotkeys.nameOf(action), () => listen(action));
    key.ariaLabel = `Key for ${label}: ${listening === action ? "press a key" : hotkeys.spokenNameOf(action)}`;
    return box("row", make("span", {}, label), key);
  }

  function listen(action: string): void {
    listening = action;
    addEventListener("keydown", hear, { capture: true, once: true });
    sheet.refresh();
  }

  function hear(event: KeyboardEvent): void {
    if (!listening || sheet.showing !== page.name) return;
    event.preventDefault();
    event.stopPropagation();
    const refused = event.code !== "Escape" && !hotkeys.rebind(listening, event.code);
    sheet.say(refused ? `${event.key} cannot be a hotkey.` : "");
    listening = undefined;
    sheet.refresh();
  }

  function reset(): void {
    hotkeys.reset();
    sheet.refresh();
  }

  return page;
}
