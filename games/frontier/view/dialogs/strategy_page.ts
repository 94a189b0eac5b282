// The strategic zoom. While it is open it asks the server for the tier of the summary map that suits its span.
import { chunkTiles, keptWithin, positionOf, type Spot, spotOf, wheelFactor } from "@myriad/web/map";
import type { Message } from "@myriad/web/net";
import { box, button, counted, type DialogPage, entry, faint, make, number, refill } from "@myriad/web/ui";
import { clamp } from "@myriad/web/util";
import { whereIs } from "../audio/descriptions";
import type { Overview } from "../state/realm";
import { type DialogContext, done } from "./realm_pages";
import { StrategyChart } from "./strategy_chart";

const [leastSpan, firstSpan] = [160, 320];
const mostCellsAcross = 24;
const highestTier = 3;
const ticksBetweenReviews = 20;
const msBetweenReviews = 500;
const mostArmiesListed = 8;
const legend =
  "Blue is your side's strength and orange a stranger's. Squares are buildings, a gold disc is wealth, and a cross is recent fighting.";

function tierFor(span: number): number {
  let tier = 0;
  while (tier < highestTier && chunkTiles * 4 ** tier * mostCellsAcross < span) ++tier;
  return tier;
}

export function strategyPage({ view, dialog, names }: DialogContext, send: (command: Message) => void): DialogPage {
  const { realm, tileMap } = view;
  const chart = new StrategyChart(view, tileMap.mapAt(view.camera.focus).top === 0 ? view.camera.focus : view.home);
  const mostSpan = Math.max(2 * tileMap.width, 2 * tileMap.height, leastSpan);
  chart.span = Math.min(firstSpan, mostSpan);
  const armies = make("div", { className: "list", role: "group", ariaLabel: "Armies in sight" });
  let asked = { tick: Number.NEGATIVE_INFINITY, tier: -1, at: Number.NEGATIVE_INFINITY };

  const goTo = (spot: Spot) => {
    dialog.back();
    view.lookAt([keptWithin(spot, tileMap.mainMap)]);
  };
  const armyRow = (army: Overview["armies"][number]) =>
    entry(
      army.owner === realm.teams.viewer ? "Yours" : army.owner === 0 ? "Nobody's" : names.of(army.owner),
      faint(`${counted(army.units, "fighter")}, strength ${number(army.strength)}, ${whereIs(spotOf(army.at), view)}`),
      button("Go there", () => goTo(spotOf(army.at))),
    );
  const update = () => {
    const now = { tick: realm.tick, tier: tierFor(chart.span), at: performance.now() };
    const due = now.tier !== asked.tier || now.tick >= asked.tick + ticksBetweenReviews;
    if (due && now.tick !== asked.tick && now.at > asked.at + msBetweenReviews) {
      asked = now;
      send({ type: "review", tier: now.tier, at: positionOf(keptWithin(chart.centre, tileMap.mainMap, 1)) });
    }
    chart.draw();
    const listed = realm.overview?.armies.slice(0, mostArmiesListed) ?? [];
    refill(armies, [listed, listed.map(({ owner }) => names.of(owner))], () => listed.map(armyRow));
  };
  const zoom = (factor: number, round = chart.centre) => {
    if (factor < 1 && chart.span === leastSpan) return goTo(round);
    chart.zoomTo(clamp(chart.span * factor, leastSpan, mostSpan), round);
    update();
  };
  chart.canvas.onclick = (event) => goTo(chart.spotOf(event));
  chart.canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(wheelFactor(event), chart.spotOf(event));
  };

  return {
    name: "strategic map",
    state: () => 0,
    update,
    draw: () => [
      box(
        "row",
        make("h2", {}, "Strategic map"),
        box(
          "row end",
          button("Closer", () => zoom(0.5)),
          button("Farther", () => zoom(2)),
        ),
      ),
      chart.canvas,
      faint(legend),
      armies,
      done(dialog, "Done"),
    ],
  };
}
