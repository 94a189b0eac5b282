// The market and shipyard of the station at this site, and the player's stores at every station.
import { box, button, type Child, faint, make } from "@myriad/ui/dom";
import type { Page } from "@myriad/ui/sheet";
import { counted, number, titled } from "@myriad/ui/words";
import { type Desk, deed, Figures, footer, table } from "./parts";

function market({ situation, orders }: Desk, figures: Figures): Child[] {
  const rows = situation.settings.goods.map(({ name }, good) => {
    const price = (part: "buy" | "sell" | "stock") =>
      figures.live(() => number(situation.market?.prices[good]?.[part] ?? 0));
    // With nothing to buy or sell, it asks for a tonne, so that the server says why not.
    const room = () => Math.max((situation.hull?.hold ?? 0) - situation.cargo, 1);
    const deeds = [
      deed("Buy 1", name, () => orders.trade(good, 1)),
      deed("Fill up", `with ${name}`, () => orders.trade(good, room())),
      deed("Sell 1", name, () => orders.trade(good, -1)),
      deed("Sell all", name, () => orders.trade(good, -Math.max(situation.carried(good), 1))),
    ];
    const aboard = figures.live(() => number(situation.carried(good)));
    return [
      titled(name),
      price("buy"),
      price("sell"),
      price("stock"),
      aboard,
      situation.isDocked && box("row", ...deeds),
    ];
  });
  return [make("h3", {}, "Market"), table("Market", ["Good", "Buy at", "Sell at", "Stock", "Aboard", "Trade"], rows)];
}

function stores({ situation, orders }: Desk, figures: Figures): Child[] {
  const { goods, sites } = situation.settings;
  const rows = situation.company.stores.map(({ site, good }, nth) => {
    const lot = `${goods[good].name} at ${sites[site].name}`;
    const sell = () => orders.request({ type: "sell_stores", site, good }, `Selling the ${lot}.`);
    return [
      titled(lot),
      figures.live(() => number(situation.company.stores[nth].amount)),
      deed("Sell", `the ${lot}`, sell),
    ];
  });
  const none = faint("Nothing yet. Ships that are ordered to mine fill these.");
  return [
    make("h3", {}, "Your stores"),
    rows.length > 0 ? table("Your stores", ["Good", "Tonnes", "Sale"], rows) : none,
  ];
}

function shipyard({ situation, orders }: Desk): Child[] {
  const rows = situation.settings.hulls.flatMap(({ name, price, health, speed, hold, damage, mining }, hull) => {
    const buy = () => orders.request({ type: "buy_ship", hull }, `Buying a ${name}.`);
    const figures = [price, health, speed, hold, damage, mining].map(number);
    return price > 0 ? [[titled(name), ...figures, situation.isDocked && deed("Buy", `a ${name}`, buy)]] : [];
  });
  const columns = ["Ship", "Price", "Hull", "Speed", "Hold", "Guns", "Mining", "Purchase"];
  return [make("h3", {}, "Shipyard"), table("Shipyard", columns, rows)];
}

export function stationPage(desk: Desk): Page {
  const { sheet, situation, orders } = desk;
  const figures = new Figures();
  const undock = () => {
    sheet.back();
    orders.dockOrUndock();
  };
  const summary = () =>
    `${counted(situation.company.credits, "credit")}. Cargo ${situation.cargo} of ${situation.hull?.hold ?? 0} tonnes.`;
  return {
    name: "station",
    state: () => [
      situation.siteIndex,
      situation.isDocked,
      situation.company.stores.map(({ site, good }) => [site, good]),
    ],
    update: () => figures.update(),
    draw() {
      const { site, isDocked } = situation;
      figures.clear();
      return [
        make("h2", {}, site?.station ? `${site.name} station` : "No station here"),
        make("p", {}, figures.live(summary), site?.station && !isDocked && " Dock to trade."),
        ...(site?.station
          ? [...market(desk, figures), ...stores(desk, figures), ...shipyard(desk)]
          : stores(desk, figures)),
        footer(sheet, isDocked && button("Undock", undock)),
      ];
    },
  };
}
