// Draws the living: each unit with its shadow, its ring and its health.
import type { Camera } from "@myriad/camera";
import type { Actor } from "@myriad/cast";
import { clamp } from "@myriad/grid";
import { rgb, teamColour } from "@myriad/palette";
import type { Selection } from "@myriad/selection";
import type { Brushes } from "./brushes";
import { figureRadius } from "./figures";

const shadow = rgb(0x0c1408);
const white = rgb(0xffffff);
const [healthy, hurt, failing] = [0xb8f0c8, 0xffd24a, 0xff5a3c].map(rgb);
const swingMs = 320;
const flashMs = 160;
const strangersBarMs = 1500;
const marginTiles = 6;

export function drawUnits(
  brushes: Brushes,
  camera: Camera,
  actors: Iterable<Actor>,
  selection: Selection,
  hovered: Actor | undefined,
  now: number,
): void {
  const [farLeft, farRight, nearRight] = camera.footprint();
  for (const actor of actors) {
    if (actor.x < farLeft.x - marginTiles || actor.x > farRight.x + marginTiles) continue;
    if (actor.y < farLeft.y - marginTiles || actor.y > nearRight.y + marginTiles) continue;
    const { kind, owner, radius, health, mostHealth } = actor.latest;
    const [x, y, z] = brushes.footOf(actor);
    const team = teamColour(owner, selection.player);
    const size = radius / figureRadius;
    const stride = Math.sin(actor.walked * 5) * actor.gait;
    const swing = Math.sin(Math.PI * clamp((now - actor.struckAt) / swingMs, 0, 1));
    const lean = 0.1 * actor.gait + 0.35 * actor.eagerness(now) + 0.15 * swing;
    const flash = 0.55 * clamp(1 - (now - actor.hurtAt) / flashMs, 0, 1);
    brushes.figure(kind).add(x, y + 0.05 * Math.abs(stride), z, actor.facing, team, flash, size, lean, stride, swing);

    brushes.ground.add(x + radius * 0.4, y, z - radius * 0.2, radius * 1.6, shadow, 0.42, 0, 0.6);
    const selected = selection.has(actor);
    if (selected || actor === hovered) brushes.ground.add(x, y, z, radius * 1.45, white, selected ? 0.9 : 0.5, 0.84);
    // A bar over every scratched stranger would bury a melee.
    const newsworthy = selection.owns(actor) ? health < mostHealth : now - actor.hurtAt < strangersBarMs;
    if (mostHealth > 0 && (newsworthy || actor === hovered)) {
      const share = health / mostHealth;
      const colour = share > 0.6 ? healthy : share > 0.3 ? hurt : failing;
      brushes.bars.add(x, y + size * 1.4, z, radius * 0.95, colour, 0.9, share);
    }
  }
}
