// Opens the screens, from their keys and from the buttons at the top.
import type { Ear } from "@myriad/web/audio";
import { button, element, fill, sentence } from "@myriad/web/ui";
import type { FlightControls } from "../input/flight_controls";
import { cargoPage } from "./cargo";
import { fleetPage } from "./fleet";
import { helpPage } from "./help";
import { mapPage } from "./map";
import type { ScreenContext } from "./parts";
import { stationPage } from "./station";

const names = ["map", "fleet", "station", "cargo", "help"] as const;

export class Screens {
  constructor(
    private readonly context: ScreenContext,
    private readonly ear: Ear,
    private readonly flight: FlightControls,
  ) {
    fill(element("screens"), ...names.map((name) => button(sentence(name), () => this.show(name))));
  }

  show(name: (typeof names)[number]): void {
    const { context } = this;
    const pages = {
      map: mapPage,
      fleet: fleetPage,
      station: stationPage,
      cargo: cargoPage,
      help: () => helpPage(context.dialog, this.ear),
    };
    if (!context.world.isKnown) return;
    this.flight.release();
    context.dialog.show(pages[name](context));
  }
}
