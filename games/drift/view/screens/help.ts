// How to play, the keys, and the way to the settings.
import { type Ear, earPage } from "@myriad/web/audio";
import { box, button, type Dialog, type DialogPage, hotkeysPage, make } from "@myriad/web/ui";
import { legend } from "../audio/sounds";
import { hotkeys } from "../input/bindings";
import { footer } from "./parts";

const advice = [
  "Mine rocks and sell the ore at a station, carry goods to where they are dear, or hunt pirates for their bounty. Buy more ships and give them standing orders, which go on while you are away.",
  "Drag with the left button to turn, click to target, hold the right button to fire, and use the wheel to zoom. Shift makes thrust and turns gentle, and steps backward through targets. Any steering ends the autopilot.",
];

export function helpPage(dialog: Dialog, ear: Ear): DialogPage {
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
        dialog,
        button("Sound and speech", () => dialog.show(earPage(dialog, ear, legend))),
        button("Change keys", () => dialog.show(hotkeysPage(dialog, hotkeys))),
      ),
    ],
  };
}
