// Every action that has a key, and the key that it starts with.
import { Hotkeys } from "@myriad/web/ui";
import { localStore } from "@myriad/web/util";

const bindings = [
  ["forward", "Thrust forward", "KeyW"],
  ["backward", "Thrust backward", "KeyS"],
  ["left", "Slide left", "KeyA"],
  ["right", "Slide right", "KeyD"],
  ["rise", "Slide up", "KeyR"],
  ["sink", "Slide down", "KeyF"],
  ["nose_up", "Nose up", "ArrowUp"],
  ["nose_down", "Nose down", "ArrowDown"],
  ["nose_left", "Nose left", "ArrowLeft"],
  ["nose_right", "Nose right", "ArrowRight"],
  ["roll_left", "Roll left", "KeyQ"],
  ["roll_right", "Roll right", "KeyE"],
  ["face", "Turn to the target", "KeyX"],
  ["fire", "Fire", "Space"],
  ["mine", "Mining laser", "KeyV"],
  ["assist", "Flight assist on or off", "KeyZ"],
  ["next_ship", "Target the next ship", "KeyT"],
  ["next_hostile", "Target the next hostile", "KeyH"],
  ["next_station", "Target the station", "KeyN"],
  ["next_rock", "Target the next rock or crate", "KeyB"],
  ["ahead", "Target what is ahead", "KeyG"],
  ["untarget", "Drop the target", "Backspace"],
  ["approach", "Autopilot: approach the target", "KeyJ"],
  ["engage", "Autopilot: act on the target", "KeyK"],
  ["dock", "Dock or undock", "KeyL"],
  ["view", "Cockpit or chase view", "KeyC"],
  ["zoom_in", "Zoom in", "Equal"],
  ["zoom_out", "Zoom out", "Minus"],
  ["map", "Map", "KeyM"],
  ["fleet", "Fleet", "KeyO"],
  ["station", "Station", "KeyU"],
  ["cargo", "Cargo", "Quote"],
  ["help", "Help", "Slash"],
  ["chat", "Chat", "Enter"],
  ["say_target", "Where is the target?", "KeyI"],
  ["say_ship", "How is my ship?", "KeyP"],
  ["say_here", "What is here?", "Comma"],
  ["say_news", "What is happening?", "Period"],
  ["sweep", "Sweep the radar", "Semicolon"],
  ["repeat", "Say that again", "KeyY"],
] as const;

export type Action = (typeof bindings)[number][0];

/** Kept apart from another game's, which the same address may have served. */
export const hotkeys = new Hotkeys(bindings, {
  parsed: (key) => localStore.parsed(`drift.${key}`),
  set: (key, value) => localStore.set(`drift.${key}`, value),
});

export const actionOf = (code: string) => hotkeys.actionOf(code) as Action | undefined;
export const keyFor = (action: Action) => hotkeys.nameOf(action);
