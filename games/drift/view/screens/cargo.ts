// The flown ship's hold: loose goods to jettison, and crates to unload.
import { faint, make } from "@myriad/ui/dom";
import type { Page } from "@myriad/ui/sheet";
import { number, titled } from "@myriad/ui/words";
import type { Crate } from "../briefing";
import { type Desk, deed, Figures, footer, table } from "./parts";

export function cargoPage({ sheet, situation, orders }: Desk): Page {
  const figures = new Figures();
  const looseGoods = () => situation.ship?.cargo.map(({ good }) => good) ?? [];
  const nameOf = (good: number) => situation.settings.goods[good].name;

  function looseRow(good: number) {
    const name = nameOf(good);
    const jettison = () =>
      orders.request({ type: "jettison", good, amount: situation.carried(good) }, `Jettisoning the ${name}.`);
    return [
      titled(name),
      figures.live(() => number(situation.carried(good))),
      deed("Jettison", `the ${name}`, jettison),
    ];
  }

  function crateRow({ id, good, amount }: Crate) {
    const name = `crate of ${nameOf(good)}`;
    const unload = () => orders.request({ type: "unload", crate: id }, `Unloading the ${name}.`);
    return [titled(name), number(amount), deed("Unload", `the ${name}`, unload)];
  }

  return {
    name: "cargo",
    state: () => [looseGoods(), situation.crates],
    update: () => figures.update(),
    draw() {
      figures.clear();
      const rows = [...looseGoods().map(looseRow), ...situation.crates.map(crateRow)];
      const load = figures.live(() => `${situation.cargo} of ${situation.hull?.hold ?? 0} tonnes.`);
      return [
        make("h2", {}, "Cargo"),
        make("p", {}, load),
        rows.length > 0 && table("Cargo", ["Good", "Tonnes", "Put out"], rows),
        faint(
          "What is put out in flight floats in a crate. A crate that is unloaded at a station goes into your stores.",
        ),
        footer(sheet),
      ];
    },
  };
}
