// How to play, the keys, and the way to the settings.
import type { Ear } from "@myriad/ear/ear";
import { earPage } from "@myriad/ear/settings_page";
import { box, button, make } from "@myriad/ui/dom";
import { keysPage } from "@myriad/ui/keys_page";
import type { Page, Sheet } from "@myriad/ui/sheet";
import { hotkeys } from "../bindings";
import { legend } from "../ear/sounds";
import { footer } from "./parts";

const advice = [
  "Mine rocks and sell the ore at a station, carry goods to where they are dear, or hunt pirates for their bounty. Buy more ships and give them standing orders, which go on while you are away.",
  "Drag with the left button to turn, click to target, hold the right button to fire, and use the wheel to zoom. Shift makes thrust and turns gentle, and steps backward through targets. Any steering ends the autopilot.",
];

export function helpPage(sheet: Sheet, ear: Ear): Page {
  const row = (action: string, label: string) =>
    box("row", make("span", {}, `${label} `), make("kbd", {}, hotkeys.spokenNameOf(action)));
  return {
    name: "help",
    state: () => 0,
    draw: () => [
      make("h2", {}, "Help"),
      ...advice.map((text) => make("p", {}, text)),
      box("keys", ...hotkeys.bindings.map(([action, label]) => row(action, label))),
      footer(
        sheet,
        button("Sound and speech", () => sheet.show(earPage(sheet, ear, legend))),
        button("Change keys", () => sheet.show(keysPage(sheet, hotkeys))),
      ),
    ],
  };
}
