// What the player's heroes carry, and everything that can be done with it.
import { distance } from "@myriad/web/map";
import type { Sighting } from "@myriad/web/net";
import {
  box,
  button,
  type Child,
  choice,
  type DialogPage,
  faint,
  field,
  make,
  type Option,
  spaced,
  titled,
} from "@myriad/web/ui";
import { picture } from "../hud/icons";
import { handingTiles, heroRoom, items } from "../state/catalogue";
import type { Held, TradeOffer } from "../state/inventory";
import type { DialogContext } from "./realm_pages";

export function packPage({ view, names, dialog, request }: DialogContext): DialogPage {
  const { realm } = view;
  const { inventory } = realm;
  let price = "";
  const isHero = ({ kind }: Sighting) => realm.catalogue.isHero(kind);
  const heroes = () => realm.own.filter(isHero).sort((a, b) => a.kind.localeCompare(b.kind));
  const atHand = (hero: Sighting) =>
    [...view.tracker.actors.values()]
      .map(({ latest }) => latest)
      .filter((other) => isHero(other) && other.id !== hero.id && distance(other, hero) <= handingTiles);

  function row(kind: string, heading: string, ...rest: Child[]): HTMLElement {
    const made = box("row entry", picture(realm, kind), make("b", {}, heading), ...rest);
    return Object.assign(made, { role: "group", ariaLabel: heading });
  }

  function handOver({ id: item, kind }: Held, other: Sighting): Child {
    const to = String(other.id);
    if (other.owner === realm.teams.viewer)
      return button(`Give to the ${spaced(other.kind)}`, () => request({ type: "stow", item, into: to }));
    return button(`Offer to ${names.of(other.owner)}'s ${spaced(other.kind)}`, async () => {
      if (await request({ type: "offer", item, to, price })) dialog.say(`the ${kind} is on offer until it is moved`);
    });
  }

  function itemRow(hero: Sighting, held: Held): HTMLElement {
    const { id: item, kind, worn } = held;
    const carried = inventory.within(hero.id);
    const bag = carried.find(({ id }) => id === held.in);
    const fits = (other: Held) =>
      other !== held &&
      other !== bag &&
      inventory.bulkIn(other.id) + held.bulk <= other.room &&
      !inventory.within(item).includes(other);
    const stow = (label: string, into: string) => button(label, () => request({ type: "stow", item, into }));
    return row(
      kind,
      titled(kind) + (worn ? ", equipped" : bag ? `, in the ${bag.kind}` : ""),
      faint(items[kind]?.about),
      items[kind]?.wearable &&
        !bag &&
        button(worn ? "Unequip" : "Equip", () => request({ type: "equip", item, off: worn })),
      bag && stow("Take out", String(hero.id)),
      ...carried.filter(fits).map((other) => stow(`Put in the ${other.kind}`, other.id)),
      ...atHand(hero).map((other) => handOver(held, other)),
      button("Drop", () => request({ type: "drop", item })),
    );
  }

  function offerRow({ item, kind, price: wanted, to }: TradeOffer): HTMLElement {
    const payment = inventory.within(to).find((held) => held.kind === wanted)?.id;
    const decline = () => {
      inventory.dismiss(item);
      dialog.refresh();
    };
    return row(
      kind,
      `On offer: ${kind}, for ${wanted ? `your ${wanted}` : "nothing"}`,
      wanted && !payment
        ? faint(`This hero has no ${wanted}.`)
        : button("Accept", () => request({ type: "accept", item, payment })),
      button("Decline", decline),
    );
  }

  function packOf(hero: Sighting): Child[] {
    const rows = [
      ...inventory.tradeOffers.filter(({ to }) => to === String(hero.id)).map(offerRow),
      ...inventory.within(hero.id).map((held) => itemRow(hero, held)),
    ];
    return [
      make("h3", {}, `${titled(hero.kind)}: ${inventory.bulkIn(hero.id)} of ${heroRoom} spaces used`),
      box("list", ...(rows.length > 0 ? rows : [faint("Nothing yet. Caves hold treasure.")])),
    ];
  }

  function priceField(): HTMLElement {
    const prices: Option[] = [["", "Nothing"], ...Object.keys(items).map((kind): Option => [kind, titled(kind)])];
    const select = choice("Ask in return", prices, price, (kind) => {
      price = kind;
    });
    return field("Ask in return", select);
  }

  const company = () => heroes().flatMap(atHand);
  return {
    name: "packs",
    state: () => [inventory, [...heroes(), ...company()].map(({ id, owner }) => [id, names.of(owner)])],
    draw: () => [
      make("h2", {}, "Packs"),
      company().some(({ owner }) => owner !== realm.teams.viewer)
        ? priceField()
        : faint(`To trade, bring a hero within ${handingTiles} tiles of another.`),
      ...heroes().flatMap(packOf),
      box(
        "row end",
        button("Done", () => dialog.back(), "primary"),
      ),
    ],
  };
}
