// What each key does.
import { isForGame } from "@myriad/hotkeys";
import type { App } from "./app";
import { type Action, actionOf } from "./bindings";
import { describeHere, describeNews, describeShip, describeTarget } from "./ear/descriptions";

const repeating: Action[] = ["zoom_in", "zoom_out"];

/** An action that is not here is a control of the ship, and lasts while its key is held. */
function deedsOf(app: App): Partial<Record<Action, (shifted: boolean) => void>> {
  const { situation, targeting, orders, screens, helm, rig, ear } = app;
  const round = (name: Parameters<typeof targeting.next>[0]) => (backward: boolean) => {
    if (!targeting.next(name, backward)) app.answer(`No ${name} in range.`);
  };
  return {
    next_ship: round("ships"),
    next_hostile: round("hostiles"),
    next_station: round("stations"),
    next_rock: round("rocks"),
    ahead: () => targeting.ahead(),
    untarget: () => targeting.choose(undefined),
    approach: () => orders.approach(),
    engage: () => orders.engage(),
    dock: () => orders.dockOrUndock(),
    assist: () => {
      helm.assist = !situation.ship?.controls.assist;
      app.answer(`Flight assist ${helm.assist ? "on" : "off"}.`);
    },
    view: () => rig.switchView(),
    zoom_in: () => rig.zoomBy(-1),
    zoom_out: () => rig.zoomBy(1),
    map: () => screens.show("map"),
    fleet: () => screens.show("fleet"),
    station: () => screens.show("station"),
    cargo: () => screens.show("cargo"),
    help: () => screens.show("help"),
    chat: () => app.chat.open(),
    say_target: () => ear.answer(describeTarget(situation)),
    say_ship: () => app.answer(describeShip(situation)),
    say_here: () => app.answer(describeHere(situation)),
    say_news: () => app.answer(describeNews(situation)),
    sweep: () => ear.sweep(),
    repeat: (earlier) => ear.repeat(earlier),
  };
}

export function useKeys(app: App): void {
  const { helm } = app;
  const deeds = deedsOf(app);
  addEventListener("keydown", (event) => {
    const action = actionOf(event.code);
    helm.gentle = event.shiftKey;
    if (!action || event.ctrlKey || event.metaKey || !isForGame(event) || !app.situation.isKnown) return;
    event.preventDefault();
    const deed = deeds[action];
    if (!deed) helm.held.add(action);
    else if (!event.repeat || repeating.includes(action)) deed(event.shiftKey);
    app.steer();
  });
  addEventListener("keyup", (event) => {
    const action = actionOf(event.code);
    helm.gentle = event.shiftKey;
    if (action) helm.held.delete(action);
    app.steer();
  });
  // A key that is let go in another window is never reported.
  addEventListener("blur", () => helm.letGo());
}
