// Short words in the middle of the screen.
import { writeForAWhile } from "@myriad/ui/dom";
import { sentence } from "@myriad/ui/words";

export const notify = (text: string) => writeForAWhile("notice", sentence(text), 4000);
export const announce = (text: string) => writeForAWhile("announcement", text, 30_000);
