// The system map, from which to travel.
import { writtenLength } from "@myriad/space/lengths";
import { box, make } from "@myriad/ui/dom";
import type { Page } from "@myriad/ui/sheet";
import { counted } from "@myriad/ui/words";
import type { Site } from "../settings";
import { chart } from "./chart";
import { type Desk, deed, footer, table } from "./parts";

export function mapPage({ sheet, situation, orders }: Desk): Page {
  const travel = (site: number) => {
    sheet.back();
    orders.travel(site);
  };
  const { goods } = situation.settings;
  const shipsAt = (nth: number) => situation.fleet.filter(({ site }) => site === nth).length;
  const row = (site: Site, nth: number) => {
    const isHere = nth === situation.siteIndex;
    const features = [
      site.station && "station",
      goods[site.makes] && `makes ${goods[site.makes].name}`,
      goods[site.needs] && `needs ${goods[site.needs].name}`,
      site.rocks > 0 && `${goods[site.ore].name} rocks`,
      shipsAt(nth) > 0 && counted(shipsAt(nth), "own ship"),
    ];
    return [
      site.name,
      features.filter(Boolean).join(", "),
      isHere ? "Here" : writtenLength(situation.around.sky[site.celestial].length()),
      !isHere && deed("Travel", `to ${site.name}`, () => travel(nth)),
    ];
  };
  return {
    name: "system map",
    state: () => [situation.siteIndex, situation.fleet.map(({ site }) => site)],
    draw: () => [
      make("h2", {}, "System map"),
      box(
        "chart",
        chart(situation, travel),
        table("Sites", ["Site", "Has", "Distance", "Go"], situation.settings.sites.map(row)),
      ),
      footer(sheet),
    ],
  };
}
