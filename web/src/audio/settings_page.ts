// Lets the player set volumes and speech, and hear what each of the game's sounds means.
import type { Dialog, DialogPage } from "../ui/dialog";
import { box, button, choice, field, make } from "../ui/dom";
import type { Ear } from "./ear";
import type { Sound } from "./mixer";
import { earChoices, earSettingNames } from "./settings";

export function earPage(dialog: Dialog, ear: Ear, legend: Record<string, Sound> = {}): DialogPage {
  const { settings } = ear;
  const controls = () =>
    earSettingNames.map((name) => {
      const [label, , options] = earChoices[name];
      return field(
        label,
        choice(label, options, settings.values[name], (value) => settings.set(name, value)),
      );
    });
  const samples = () => Object.entries(legend).map(([meaning, sound]) => button(meaning, () => ear.play(sound)));
  return {
    name: "sound and speech",
    state: () => 0,
    draw: () => [
      make("h2", {}, "Sound and speech"),
      box("terms", ...controls()),
      Object.keys(legend).length > 0 && make("h3", {}, "What the sounds mean"),
      box("row", ...samples()),
      box(
        "row end",
        button("Done", () => dialog.back(), "primary"),
      ),
    ],
  };
}
