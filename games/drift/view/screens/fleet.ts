// The fleet: where each ship is and what it is doing, and standing orders for those that are ticked.
import { box, button, choice, faint, field, make, type Option } from "@myriad/ui/dom";
import type { Page } from "@myriad/ui/sheet";
import { counted, titled } from "@myriad/ui/words";
import { type Duty, dutyWords, type FleetShip } from "../briefing";
import { type Desk, deed, Figures, footer, table } from "./parts";

/** Each duty's button, and what it is about. */
const duties: [Duty, label: string, about: "site" | "me" | "target" | "nothing"][] = [
  ["mine", "Mine and haul", "site"],
  ["patrol", "Patrol", "site"],
  ["defend", "Defend", "site"],
  ["dock", "Dock", "site"],
  ["travel", "Travel", "site"],
  ["escort", "Escort me", "me"],
  ["attack", "Attack my target", "target"],
  ["salvage", "Salvage my target", "target"],
  ["dock", "Dock in my carrier", "me"],
  ["undock", "Undock", "nothing"],
  ["hold", "Hold", "nothing"],
];

export function fleetPage({ sheet, situation, orders }: Desk): Page {
  const figures = new Figures();
  const ticked = new Set<string>();
  let tickings = 0;
  let site = situation.siteIndex < 0 ? situation.settings.home : situation.siteIndex;

  function order(duty: Duty, about: (typeof duties)[number][2]): void {
    const ships = situation.fleet.map(({ id }) => id).filter((id) => ticked.has(id));
    const subject = { me: situation.me?.id, target: situation.target?.id, site: "0", nothing: "0" }[about];
    const answer = `${counted(ships.length, "ship")} ordered to ${duty}.`;
    if (ships.length === 0) sheet.say("tick a ship first");
    else if (!subject) sheet.say(about === "me" ? "you have no ship" : "you have no target");
    else orders.give(ships, duty, answer, { subject, site });
  }

  function whereIs({ site, docked, carrier }: FleetShip): string {
    const berth = carrier !== "0" ? ", in a carrier" : docked ? ", docked" : "";
    return (situation.settings.sites[site]?.name ?? "Open space") + berth;
  }

  function row(nth: number) {
    const ship = () => situation.fleet[nth];
    const { id, hull } = ship();
    const name = `${titled(situation.settings.hulls[hull].name)} ${nth + 1}`;
    const onchange = () => ticked.delete(id) || ticked.add(id);
    const board = () => orders.request({ type: "board", ship: id }, `Boarding ${name}.`);
    return [
      make(
        "label",
        { className: "row" },
        make("input", { type: "checkbox", ariaLabel: name, checked: ticked.has(id), onchange }),
        name,
      ),
      figures.live(() => whereIs(ship())),
      figures.live(() => dutyWords(ship().duty)),
      figures.live(() => `${ship().health}%`),
      figures.live(() => `${ship().cargo} / ${situation.settings.hulls[hull].hold}`),
      id === situation.me?.id ? faint("Aboard") : deed("Board", name, board),
    ];
  }

  function tickTheRest(): void {
    for (const { id } of situation.fleet) if (id !== situation.me?.id) ticked.add(id);
    ++tickings;
  }

  const sites = () => situation.settings.sites.map(({ name }, nth): Option => [nth, name]);
  const chooseSite = (chosen: string) => {
    site = Number(chosen);
  };
  return {
    name: "fleet",
    state: () => [situation.fleet.map(({ id }) => id), situation.me?.id, tickings],
    update: () => figures.update(),
    draw() {
      figures.clear();
      return [
        make("h2", {}, "Fleet"),
        table("Ships", ["Ship", "Where", "Orders", "Hull", "Cargo", "Pilot"], [...situation.fleet.keys()].map(row)),
        make("h3", {}, "Order the ticked ships"),
        box(
          "row orders",
          button("Tick all the others", tickTheRest),
          field("Site", choice("Site", sites(), site, chooseSite)),
        ),
        box("row", ...duties.map(([duty, label, about]) => button(label, () => order(duty, about)))),
        faint("Orders go on while you are away. Miners haul to the nearest station, into your stores."),
        footer(sheet),
      ];
    },
  };
}
