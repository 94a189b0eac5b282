// Opens the screens, from their keys and from the buttons at the top.
import type { Ear } from "@myriad/ear/ear";
import { button, element, fill } from "@myriad/ui/dom";
import { sentence } from "@myriad/ui/words";
import type { Helm } from "../helm";
import { cargoPage } from "./cargo";
import { fleetPage } from "./fleet";
import { helpPage } from "./help";
import { mapPage } from "./map";
import type { Desk } from "./parts";
import { stationPage } from "./station";

const names = ["map", "fleet", "station", "cargo", "help"] as const;

export class Screens {
  constructor(
    private readonly desk: Desk,
    private readonly ear: Ear,
    private readonly helm: Helm,
  ) {
    fill(element("screens"), ...names.map((name) => button(sentence(name), () => this.show(name))));
  }

  show(name: (typeof names)[number]): void {
    const { desk } = this;
    const pages = {
      map: mapPage,
      fleet: fleetPage,
      station: stationPage,
      cargo: cargoPage,
      help: () => helpPage(desk.sheet, this.ear),
    };
    if (!desk.situation.isKnown) return;
    this.helm.letGo();
    desk.sheet.show(pages[name](desk));
  }
}
