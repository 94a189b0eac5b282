// Draws what the player means to do: rally flags, a building about to be placed, and the reach of a spell.
import { paint, rgb } from "@myriad/web/draw";
import { distance, type Selection, type Spot, spotOf } from "@myriad/web/map";
import { stepsPerTile } from "@myriad/web/net";
import type { Preview } from "../input/orders";
import type { Realm } from "../state/realm";
import type { Batches } from "./batches";

// Pale against dark orange, so that the two differ in lightness as well as in hue.
const [allowed, forbidden, white] = [0xd5f3ff, 0xd8400a, 0xffffff].map(rgb);
const mostDots = 80;

export function drawRallies(batches: Batches, realm: Realm, selection: Selection, now: number): void {
  for (const building of selection.own()) {
    const [rally] = realm.workAt(building.latest.id)?.rally ?? [];
    if (!rally) continue;
    const goal = spotOf(rally);
    batches.addStructure("flag", goal, 2, realm.teams.colourOf(building.latest.owner));
    const dots = Math.min(Math.ceil(distance(building, goal) * 1.6), mostDots);
    for (let nth = 0; nth < dots; ++nth) {
      const along = (nth + ((now / 600) % 1)) / dots;
      const spot = { x: building.x + (goal.x - building.x) * along, y: building.y + (goal.y - building.y) * along };
      batches.ground.add(...batches.footOf(spot), 0.08, white, 0.8);
    }
  }
}

export function drawPreview(batches: Batches, realm: Realm, { kind, spot, plots }: Preview): void {
  const range = realm.catalogue.spell(kind)?.radius ?? realm.catalogue.building(kind)?.range;
  if (range) {
    const foot = batches.footOf(plots[0] ?? spot);
    batches.ground.add(...foot, range / stepsPerTile, allowed, 0.8, 0.97);
    batches.ground.add(...foot, range / stepsPerTile, allowed, 0.12);
  }
  for (const plot of plots) {
    const colour = plot.objection ? forbidden : allowed;
    batches.ground.add(...batches.footOf(plot), plot.width / 2, colour, 0.5, 0, 0, 1);
    batches.addStructure(kind, plot, plot.width, colour, { ghostly: 0.4 });
  }
}

/** Where the mission wants the player to go. */
export function drawBeacon(batches: Batches, spot: Spot, now: number): void {
  const age = (now / 1200) % 1;
  batches.ground.add(...batches.footOf(spot), 1.5 + 2.5 * age, paint.gold, 1 - age, 0.9);
}

export function drawCursor(batches: Batches, spot: Spot): void {
  batches.ground.add(...batches.footOf(spot), 0.72, paint.gloom, 0.9, 0.6, 0, 1);
  batches.ground.add(...batches.footOf(spot), 0.65, white, 1, 0.78, 0, 1);
}
