// Every action that has a key, and the key that it starts with.
import { cameraKeys } from "@myriad/camera_controls";
import type { Binding } from "@myriad/hotkeys";
import { cardColumns } from "./offers";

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
  ["pause", "Pause", "KeyK"],
  ["menu", "Menu", "KeyM"],
  ...cameraKeys,
  ...groupNumbers.map((number): Binding => [`group_${number}`, `Group ${number}`, `Digit${number}`]),
];
