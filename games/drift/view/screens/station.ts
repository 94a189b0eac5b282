// The market and shipyard of the station at this site, and the player's stores at every station.
import { box, button, type Child, counted, type DialogPage, faint, make, number, titled } from "@myriad/web/ui";
import { footer, LiveText, rowButton, type ScreenContext, table } from "./parts";

function market({ world, orders }: ScreenContext, texts: LiveText): Child[] {
  const rows = world.settings.goods.map(({ name }, good) => {
    const price = (part: "buy" | "sell" | "stock") => texts.live(() => number(world.market?.prices[good]?.[part] ?? 0));
    // With nothing to buy or sell, it asks for a tonne, so that the server says why not.
    const room = () => Math.max((world.hull?.hold ?? 0) - world.cargo, 1);
    const rowButtons = [
      rowButton("Buy 1", name, () => orders.trade(good, 1)),
      rowButton("Fill up", `with ${name}`, () => orders.trade(good, room())),
      rowButton("Sell 1", name, () => orders.trade(good, -1)),
      rowButton("Sell all", name, () => orders.trade(good, -Math.max(world.carried(good), 1))),
    ];
    const aboard = texts.live(() => number(world.carried(good)));
    return [
      titled(name),
      price("buy"),
      price("sell"),
      price("stock"),
      aboard,
      world.isDocked && box("row", ...rowButtons),
    ];
  });
  return [make("h3", {}, "Market"), table("Market", ["Good", "Buy at", "Sell at", "Stock", "Aboard", "Trade"], rows)];
}

function stores({ world, orders }: ScreenContext, texts: LiveText): Child[] {
  const { goods, sites } = world.settings;
  const rows = world.company.stores.map(({ site, good }, nth) => {
    const lot = `${goods[good].name} at ${sites[site].name}`;
    const sell = () => orders.request({ type: "sell_stores", site, good }, `Selling the ${lot}.`);
    return [
      titled(lot),
      texts.live(() => number(world.company.stores[nth].amount)),
      rowButton("Sell", `the ${lot}`, sell),
    ];
  });
  const none = faint("Nothing yet. Ships that are ordered to mine fill these.");
  return [
    make("h3", {}, "Your stores"),
    rows.length > 0 ? table("Your stores", ["Good", "Tonnes", "Sale"], rows) : none,
  ];
}

function shipyard({ world, orders }: ScreenContext): Child[] {
  const rows = world.settings.hulls.flatMap(({ name, price, health, speed, hold, damage, mining }, hull) => {
    const buy = () => orders.request({ type: "buy_ship", hull }, `Buying a ${name}.`);
    const figures = [price, health, speed, hold, damage, mining].map(number);
    return price > 0 ? [[titled(name), ...figures, world.isDocked && rowButton("Buy", `a ${name}`, buy)]] : [];
  });
  const columns = ["Ship", "Price", "Hull", "Speed", "Hold", "Guns", "Mining", "Purchase"];
  return [make("h3", {}, "Shipyard"), table("Shipyard", columns, rows)];
}

export function stationPage(context: ScreenContext): DialogPage {
  const { dialog, world, orders } = context;
  const texts = new LiveText();
  const undock = () => {
    dialog.back();
    orders.dockOrUndock();
  };
  const summary = () =>
    `${counted(world.company.credits, "credit")}. Cargo ${world.cargo} of ${world.hull?.hold ?? 0} tonnes.`;
  return {
    name: "station",
    state: () => [world.siteIndex, world.isDocked, world.company.stores.map(({ site, good }) => [site, good])],
    update: () => texts.update(),
    draw() {
      const { site, isDocked } = world;
      texts.clear();
      return [
        make("h2", {}, site?.station ? `${site.name} station` : "No station here"),
        make("p", {}, texts.live(summary), site?.station && !isDocked && " Dock to trade."),
        ...(site?.station
          ? [...market(context, texts), ...stores(context, texts), ...shipyard(context)]
          : stores(context, texts)),
        footer(dialog, isDocked && button("Undock", undock)),
      ];
    },
  };
}
