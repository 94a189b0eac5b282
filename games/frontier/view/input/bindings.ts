// Every action that has a key, and the key that it starts with.
import { cameraKeys } from "@myriad/web/map";
import type { Binding } from "@myriad/web/ui";
import { cardColumns } from "../hud/command_card";

export const groupNumbers = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0];

const rows = ["top", "middle", "bottom"];

export const bindings: Binding[] = [
  ...[..."QWERTASDFGZXCVB"].map((letter, slot): Binding => {
    return [
      `card_${slot}`,
      `Card, ${rows[Math.floor(slot / cardColumns)]} row, ${(slot % cardColumns) + 1}`,
      `Key${letter}`,
    ];
  }),
  ...[..."YUIOP"].map((letter, slot): Binding => [`power_${slot}`, `Power ${slot + 1}`, `Key${letter}`]),
  ["idle_worker", "Next idle worker", "Period"],
  ["army", "Select the army", "Comma"],
  ["hall", "Next hall", "KeyH"],
  ["hero", "Next hero", "KeyJ"],
  ["alert", "Go to the last alert", "Space"],
  ["selection", "Go to the selection", "Backspace"],
  ["chat", "Chat", "Enter"],
  ["players", "Players", "KeyL"],
  ["strategy", "Strategic map", "F9"],
  ["pause", "Pause", "KeyK"],
  ["menu", "Menu", "KeyM"],
  ["act", "Order at the cursor", "Slash"],
  ["select", "Select at the cursor", "Home"],
  ["units", "Next unit", "BracketLeft"],
  ["buildings", "Next building", "BracketRight"],
  ["threats", "Next threat", "Backslash"],
  ["places", "Next place", "Semicolon"],
  ["deposits", "Next deposit or item", "Quote"],
  ["here", "What is here?", "KeyN"],
  ["help", "Help with playing by ear", "F1"],
  ["happening", "What is happening?", "F2"],
  ["goods", "Say the goods", "F3"],
  ["card", "Say the selection and its keys", "F4"],
  ["next_offer", "Explain the next command", "PageDown"],
  ["last_offer", "Explain the command before", "PageUp"],
  ["repeat", "Repeat what was said", "F8"],
  ["radar", "Sweep the radar", "Backquote"],
  ["target", "Set the indicator", "End"],
  ...cameraKeys,
  ...groupNumbers.map((number): Binding => [`group_${number}`, `Group ${number}`, `Digit${number}`]),
];
