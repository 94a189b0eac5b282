// Short words in the middle of the screen.
import { writeForAWhile } from "@myriad/ui/dom";
import { sentence } from "@myriad/ui/words";
import type { Happening } from "../happening";

let passOn = (_: Happening) => {};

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
