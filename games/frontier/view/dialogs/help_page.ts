// The keys for playing without a pointer, as they are bound now.
import { box, button, type Dialog, type DialogPage, type Hotkeys, make } from "@myriad/web/ui";
import { withKeys } from "../mission/script";

const topics = {
  "Giving an order": [
    "Select something, move the cursor, and press {act}. Units walk to ground, attack an enemy, or gather at a deposit. With Shift, the order waits its turn.",
    "To fight toward a place, press {card_5} first.",
    "To build, select a worker and press the building's key. {places} then finds a clear plot, and {act} builds there.",
    "To train, select a building and press the unit's key. {card} lists the keys of what is selected, and {next_offer} explains them one by one.",
    "{act} on a cave enters it, and on an item has a hero pick it up. To shelter units, press {card_14}, {buildings} for the building, and {act}.",
  ],
  Selecting: [
    "{units} selects your next unit, and {buildings} your next building. With Shift, the one before.",
    "{army} selects the army, {idle_worker} an idle worker, {hall} a hall and {hero} a hero.",
    "{select} selects what is at the cursor. With Shift it adds it, and with Control it takes all of that kind nearby.",
  ],
  "Moving the cursor": [
    "The arrows move it by a tile, or by eight with Shift.",
    "{threats} goes to the next threat, {deposits} to the next deposit or item, and {places} to the next place.",
    "{alert} goes to the last alert, and {selection} to the selection.",
  ],
  Asking: [
    "{here} says what is here. With Shift, what is around.",
    "{happening} says what is happening, and {goods} says your goods.",
    "{radar} sweeps the radar. {target} sets the indicator on what is at the cursor; with Shift, it stops it.",
    "{repeat} repeats what was said. With Shift, it goes further back.",
    "{menu} opens the menu, and {chat} the chat. Tab goes through the panels.",
  ],
};

export function helpPage(dialog: Dialog, hotkeys: Hotkeys): DialogPage {
  const item = (line: string) =>
    make(
      "li",
      {},
      withKeys(line, (action) => hotkeys.spokenNameOf(action)),
    );
  return {
    name: "playing by ear",
    state: () => 0,
    draw: () => [
      make("h2", {}, "Playing by ear"),
      ...Object.entries(topics).flatMap(([topic, lines]) => [
        make("h3", {}, topic),
        make("ul", {}, ...lines.map(item)),
      ]),
      box(
        "row end",
        button("Done", () => dialog.back(), "primary"),
      ),
    ],
  };
}
