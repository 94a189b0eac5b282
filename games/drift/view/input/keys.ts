// What each key does.
import { isForGame } from "@myriad/web/ui";
import type { App } from "../app";
import { describeHere, describeNews, describeShip, describeTarget } from "../audio/descriptions";
import { type Action, actionOf } from "./bindings";

const repeating: Action[] = ["zoom_in", "zoom_out"];

/** An action that is not here is a control of the ship, and lasts while its key is held. */
function handlersOf(app: App): Partial<Record<Action, (shifted: boolean) => void>> {
  const { world, targeting, orders, screens, flight, rig, ear } = app;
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
      flight.assist = !world.ship?.controls.assist;
      app.answer(`Flight assist ${flight.assist ? "on" : "off"}.`);
    },
    view: () => rig.switchView(),
    zoom_in: () => rig.zoomBy(-1),
    zoom_out: () => rig.zoomBy(1),
    map: () => screens.show("map"),
    fleet: () => screens.show("fleet"),
    station: () => screens.show("station"),
    cargo: () => screens.show("cargo"),
    help: () => screens.show("help"),
    chat: () => app.shell.chat.open(),
    say_target: () => ear.answer(describeTarget(world)),
    say_ship: () => app.answer(describeShip(world)),
    say_here: () => app.answer(describeHere(world)),
    say_news: () => app.answer(describeNews(world)),
    sweep: () => ear.sweep(),
    repeat: (earlier) => ear.repeat(earlier),
  };
}

export function useKeys(app: App): void {
  const { flight } = app;
  const handlers = handlersOf(app);
  addEventListener("keydown", (event) => {
    const action = actionOf(event.code);
    flight.gentle = event.shiftKey;
    if (!action || event.ctrlKey || event.metaKey || !isForGame(event) || !app.world.isKnown) return;
    event.preventDefault();
    const handler = handlers[action];
    if (!handler) flight.held.add(action);
    else if (!event.repeat || repeating.includes(action)) handler(event.shiftKey);
    app.steer();
  });
  addEventListener("keyup", (event) => {
    const action = actionOf(event.code);
    flight.gentle = event.shiftKey;
    if (action) flight.held.delete(action);
    app.steer();
  });
  // A key that is let go in another window is never reported.
  addEventListener("blur", () => flight.release());
}
