// Lets the player choose the key for each action.
import type { Dialog, DialogPage } from "./dialog";
import { box, button, faint, make } from "./dom";
import type { Hotkeys } from "./hotkeys";

export function hotkeysPage(dialog: Dialog, hotkeys: Hotkeys): DialogPage {
  let listening: string | undefined;
  const page: DialogPage = {
    name: "hotkeys",
    state: () => [listening, hotkeys.bindings.map(([action]) => hotkeys.codeOf(action))],
    draw: () => [
      make("h2", {}, "Hotkeys"),
      faint("Choose an action, then press its new key. If that one is taken, the two are swapped."),
      box("keys", ...hotkeys.bindings.map(([action, label]) => row(action, label))),
      box(
        "row end",
        button("Restore the defaults", reset),
        button("Done", () => dialog.back(), "primary"),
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
    dialog.refresh();
  }

  function hear(event: KeyboardEvent): void {
    if (!listening || dialog.showing !== page.name) return;
    event.preventDefault();
    event.stopPropagation();
    const refused = event.code !== "Escape" && !hotkeys.rebind(listening, event.code);
    dialog.say(refused ? `${event.key} cannot be a hotkey.` : "");
    listening = undefined;
    dialog.refresh();
  }

  function reset(): void {
    hotkeys.reset();
    dialog.refresh();
  }

  return page;
}
