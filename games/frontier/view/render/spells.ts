// Draws boulders, abilities and nature powers while they last. One is drawn by what it does, and not by its name.
import { rgb } from "@myriad/web/draw";
import { type Actor, noiseAt } from "@myriad/web/map";
import { stepsPerTile } from "@myriad/web/net";
import type { SpellType } from "../state/catalogue";
import type { Batches } from "./batches";
import { emit, plumes } from "./particles";

const white = rgb(0xffffff);
const [fire, earth, storm] = [0xff8a2a, 0xd8c49a, 0xbcd6ff].map(rgb);
const auras = { damage: fire, burn: fire, heal: rgb(0x8ff0a8), veil: white, flood: storm, freeze: rgb(0xe0f6ff) };
const pulseMs = 450;
const boltHeight = 7;

/** What no hero pays for and no land grants is thrown by an engine. */
const isStone = (spell: SpellType) => spell.mana === 0 && spell.land === "none";

function drawInFlight(batches: Batches, actor: Actor, spell: SpellType, now: number): void {
  const [x, y, z] = batches.footOf(actor);
  if (isStone(spell)) {
    const lift = 0.7 + 2.2 * Math.sin(Math.PI * Math.min(actor.walked / 6, 1));
    batches.boulders.add(x, y + lift, z, actor.facing, white, 0, 1, now / 120);
    batches.ground.add(x, y, z, 0.35, rgb(0), 0.35, 0, 0.6);
    return;
  }
  const [east, south] = [Math.cos(actor.facing), Math.sin(actor.facing)];
  for (let nth = 7; nth >= 0; --nth) {
    const behind = Math.min(nth * 0.22, actor.walked);
    const colour = nth < 1 ? rgb(0xfff2b0) : auras[spell.effect];
    batches.sparks.add(x - east * behind, y + 1, z - south * behind, 0.5 - nth * 0.05, colour, 1 - nth / 8);
  }
}

function drawBolt(batches: Batches, actor: Actor, bolt: number, alpha: number): void {
  const jitter = (joint: number, axis: number) => noiseAt(Math.floor(actor.struckAt) + bolt, joint, axis) - 0.5;
  const spread = actor.latest.radius * 1.3;
  const [x, y, z] = batches.footOf({ x: actor.x + jitter(99, 0) * spread, y: actor.y + jitter(99, 1) * spread });
  batches.ground.add(x, y, z, 1.4, white, alpha, 0, 1);
  for (let height = 0; height < boltHeight; height += 0.05) {
    const joint = Math.floor(height / 0.7);
    const [below, above] = [joint === 0 ? 0 : jitter(joint, 0), jitter(joint + 1, 0)];
    const east = below + (above - below) * (height / 0.7 - joint);
    batches.sparks.add(x + east, y + height, z, 0.3, storm, alpha * 0.12, 1);
    batches.sparks.add(x + east, y + height, z, 0.08, white, alpha);
  }
}

export function drawSpell(batches: Batches, actor: Actor, spell: SpellType, now: number): void {
  if (actor.latest.progress === 0) {
    if (spell.speed > 0) drawInFlight(batches, actor, spell, now);
    return;
  }
  const radius = spell.radius / stepsPerTile;
  const foot = batches.footOf(actor);
  const over = (plume: keyof typeof plumes, perTile: number) =>
    emit(batches, plumes[plume], actor, radius, Math.min(Math.ceil(perTile * radius * radius), 200), now);
  if (spell.pulses > 1) batches.ground.add(...foot, radius, auras[spell.effect], 0.3, 1 - 0.1 / radius);
  if (spell.effect === "veil") over("mist", 1.6);
  else if (spell.effect === "flood") over("rain", 7);
  else if (spell.effect === "freeze") over("snow", 3.5);
  else if (spell.effect === "heal") over("blessing", 4);
  else if (spell.effect === "burn") {
    batches.ground.add(...foot, radius * 1.2, fire, 0.35, 0, 0.8);
    over("smoke", 1.5);
    over("flame", 7);
  } else if (spell.land !== "none") {
    batches.ground.add(...foot, radius * 1.5, rgb(0x0a1020), 0.4, 0, 0.7);
    const alpha = 1 - (now - actor.struckAt) / pulseMs;
    for (let bolt = 0; alpha > 0 && bolt < 3; ++bolt) drawBolt(batches, actor, bolt, Math.min(alpha * 2, 1));
    over("cloud", 3);
  }
}

/** The colour of the shock that spreads from each pulse, for those that have one. */
export function shockOf(spell: SpellType) {
  if (spell.effect === "heal") return auras.heal;
  if (spell.effect !== "damage") return undefined;
  return spell.land !== "none" ? storm : spell.speed > 0 && !isStone(spell) ? fire : earth;
}
