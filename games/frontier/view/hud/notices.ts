// Short words in the middle of the screen.
import { sentence, writeForAWhile } from "@myriad/web/ui";
import type { GameEvent } from "../state/events";

let passOn = (_: GameEvent) => {};

export function passNoticesTo(listener: typeof passOn): void {
  passOn = listener;
}

export function notify(text: string): void {
  writeForAWhile("notice", sentence(text), 4000);
  passOn({ type: "answered", text });
}

export function announce(text: string): void {
  writeForAWhile("announcement", text, 30_000);
  passOn({ type: "announced", topic: "announcement", text });
}
