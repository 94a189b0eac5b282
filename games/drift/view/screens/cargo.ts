// The flown ship's hold: loose goods to jettison, and crates to unload.
import { type DialogPage, faint, make, number, titled } from "@myriad/web/ui";
import type { Crate } from "../state/briefing";
import { footer, LiveText, rowButton, type ScreenContext, table } from "./parts";

export function cargoPage({ dialog, world, orders }: ScreenContext): DialogPage {
  const texts = new LiveText();
  const looseGoods = () => world.ship?.cargo.map(({ good }) => good) ?? [];
  const nameOf = (good: number) => world.settings.goods[good].name;

  function looseRow(good: number) {
    const name = nameOf(good);
    const jettison = () =>
      orders.request({ type: "jettison", good, amount: world.carried(good) }, `Jettisoning the ${name}.`);
    return [
      titled(name),
      texts.live(() => number(world.carried(good))),
      rowButton("Jettison", `the ${name}`, jettison),
    ];
  }

  function crateRow({ id, good, amount }: Crate) {
    const name = `crate of ${nameOf(good)}`;
    const unload = () => orders.request({ type: "unload", crate: id }, `Unloading the ${name}.`);
    return [titled(name), number(amount), rowButton("Unload", `the ${name}`, unload)];
  }

  return {
    name: "cargo",
    state: () => [looseGoods(), world.crates],
    update: () => texts.update(),
    draw() {
      texts.clear();
      const rows = [...looseGoods().map(looseRow), ...world.crates.map(crateRow)];
      const load = texts.live(() => `${world.cargo} of ${world.hull?.hold ?? 0} tonnes.`);
      return [
        make("h2", {}, "Cargo"),
        make("p", {}, load),
        rows.length > 0 && table("Cargo", ["Good", "Tonnes", "Put out"], rows),
        faint(
          "What is put out in flight floats in a crate. A crate that is unloaded at a station goes into your stores.",
        ),
        footer(dialog),
      ];
    },
  };
}
