// The fleet: where each ship is and what it is doing, and standing orders for those that are ticked.
import { box, button, choice, counted, type DialogPage, faint, field, make, type Option, titled } from "@myriad/web/ui";
import { type Duty, dutyWords, type FleetShip } from "../state/briefing";
import { footer, LiveText, rowButton, type ScreenContext, table } from "./parts";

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

export function fleetPage({ dialog, world, orders }: ScreenContext): DialogPage {
  const texts = new LiveText();
  const ticked = new Set<string>();
  let tickings = 0;
  let site = world.siteIndex < 0 ? world.settings.home : world.siteIndex;

  function order(duty: Duty, about: (typeof duties)[number][2]): void {
    const ships = world.fleet.map(({ id }) => id).filter((id) => ticked.has(id));
    const subject = { me: world.me?.id, target: world.target?.id, site: "0", nothing: "0" }[about];
    const answer = `${counted(ships.length, "ship")} ordered to ${duty}.`;
    if (ships.length === 0) dialog.say("tick a ship first");
    else if (!subject) dialog.say(about === "me" ? "you have no ship" : "you have no target");
    else orders.give(ships, duty, answer, { subject, site });
  }

  function whereIs({ site, docked, carrier }: FleetShip): string {
    const berth = carrier !== "0" ? ", in a carrier" : docked ? ", docked" : "";
    return (world.settings.sites[site]?.name ?? "Open space") + berth;
  }

  function row(nth: number) {
    const ship = () => world.fleet[nth];
    const { id, hull } = ship();
    const name = `${titled(world.settings.hulls[hull].name)} ${nth + 1}`;
    const onchange = () => ticked.delete(id) || ticked.add(id);
    const board = () => orders.request({ type: "board", ship: id }, `Boarding ${name}.`);
    return [
      make(
        "label",
        { className: "row" },
        make("input", { type: "checkbox", ariaLabel: name, checked: ticked.has(id), onchange }),
        name,
      ),
      texts.live(() => whereIs(ship())),
      texts.live(() => dutyWords(ship().duty)),
      texts.live(() => `${ship().health}%`),
      texts.live(() => `${ship().cargo} / ${world.settings.hulls[hull].hold}`),
      id === world.me?.id ? faint("Aboard") : rowButton("Board", name, board),
    ];
  }

  function tickTheRest(): void {
    for (const { id } of world.fleet) if (id !== world.me?.id) ticked.add(id);
    ++tickings;
  }

  const sites = () => world.settings.sites.map(({ name }, nth): Option => [nth, name]);
  const chooseSite = (chosen: string) => {
    site = Number(chosen);
  };
  return {
    name: "fleet",
    state: () => [world.fleet.map(({ id }) => id), world.me?.id, tickings],
    update: () => texts.update(),
    draw() {
      texts.clear();
      return [
        make("h2", {}, "Fleet"),
        table("Ships", ["Ship", "Where", "Orders", "Hull", "Cargo", "Pilot"], [...world.fleet.keys()].map(row)),
        make("h3", {}, "Order the ticked ships"),
        box(
          "row orders",
          button("Tick all the others", tickTheRest),
          field("Site", choice("Site", sites(), site, chooseSite)),
        ),
        box("row", ...duties.map(([duty, label, about]) => button(label, () => order(duty, about)))),
        faint("Orders go on while you are away. Miners haul to the nearest station, into your stores."),
        footer(dialog),
      ];
    },
  };
}
