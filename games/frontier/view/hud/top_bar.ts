// The realm's goods and supply, what is counting down, and the link's figures.
import type { Update } from "@myriad/web/net";
import { clock, counted, element, make, number, refill, titled, write } from "@myriad/web/ui";
import { resources } from "../state/catalogue";
import type { Realm } from "../state/realm";
import { glyph } from "./icons";

export function showTreasury({ treasury, own }: Realm): void {
  const figure = (name: string, text: string, className = "") =>
    make(
      "span",
      { id: name, title: titled(name), role: "img", ariaLabel: `${text} ${name}`, className },
      glyph(name),
      text,
    );
  refill(element("treasury"), treasury ?? own.length, () => {
    if (!treasury) return own.length > 0 ? [figure("supply", counted(own.length, "unit"))] : [];
    const { goods, supply, most_supply } = treasury;
    return [
      ...resources.map((resource) => figure(resource, number(goods[resource]))),
      figure("supply", `${supply} / ${most_supply}`, supply >= most_supply ? "objection" : ""),
    ];
  });
}

export function countdownOf(realm: Realm): string {
  const { shield_until = 0, victory_at = 0, victory_ours } = realm.affairs ?? {};
  if (victory_at > 0) {
    const left = clock(realm.secondsUntil(victory_at));
    return victory_ours
      ? `Hold the holy sites: you win in ${left}`
      : `The enemy holds the holy sites, and wins in ${left}`;
  }
  return shield_until > realm.tick ? `Shielded for ${clock(realm.secondsUntil(shield_until))}` : "";
}

export function showFigures({ status, bytesPerSecond }: Update, known: number): void {
  const figures = [`${number(bytesPerSecond)} B/s`, `${number(known)} known`, `tick ${number(status.tick)}`];
  if (status.mode === "match")
    figures.splice(
      1,
      2,
      `delay ${counted(status.inputDelayTicks, "tick")}`,
      clock(status.tick / status.ticksPerSecond),
    );
  if (status.mismatches > 0) figures.push(counted(status.mismatches, "failed checksum"));
  write("readout", status.mode === "replay" ? "" : figures.join(" · "));
}
