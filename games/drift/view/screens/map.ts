// The system map, from which to travel.
import { writtenLength } from "@myriad/web/space";
import { box, counted, type DialogPage, make } from "@myriad/web/ui";
import type { Site } from "../state/settings";
import { chart } from "./chart";
import { footer, rowButton, type ScreenContext, table } from "./parts";

export function mapPage({ dialog, world, orders }: ScreenContext): DialogPage {
  const travel = (site: number) => {
    dialog.back();
    orders.travel(site);
  };
  const { goods } = world.settings;
  const shipsAt = (nth: number) => world.fleet.filter(({ site }) => site === nth).length;
  const row = (site: Site, nth: number) => {
    const isHere = nth === world.siteIndex;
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
      isHere ? "Here" : writtenLength(world.tracker.sky[site.celestial].length()),
      !isHere && rowButton("Travel", `to ${site.name}`, () => travel(nth)),
    ];
  };
  return {
    name: "system map",
    state: () => [world.siteIndex, world.fleet.map(({ site }) => site)],
    draw: () => [
      make("h2", {}, "System map"),
      box(
        "chart",
        chart(world, travel),
        table("Sites", ["Site", "Has", "Distance", "Go"], world.settings.sites.map(row)),
      ),
      footer(dialog),
    ],
  };
}
