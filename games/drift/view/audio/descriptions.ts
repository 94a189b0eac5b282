// The answers to a pilot's questions, in words.
import { steeringWords } from "@myriad/web/audio";
import { type Body, spokenLength, toLocal } from "@myriad/web/space";
import { counted, number } from "@myriad/web/ui";
import { dutyWords } from "../state/briefing";
import type { ContactType, World } from "../state/world";

export function whereIs(body: Body, world: World): string {
  const range = spokenLength(world.gapTo(body));
  return world.me ? `${range}, ${steeringWords(toLocal(world.me.facing, body.position))}` : range;
}

export function describeTarget(world: World): string {
  const { target } = world;
  if (!target) return "No target.";
  const closing = Math.round(world.closingOn(target));
  const remarks = [
    Math.abs(closing) > 1 && `${closing > 0 ? "Closing" : "Opening"} at ${number(Math.abs(closing))}.`,
    world.isShip(target) && target.health < 100 && `Hull ${target.health} percent.`,
    target.shape === "station" && world.isInDockingRange && "In docking range.",
  ];
  return [`${world.nameOf(target)}, ${whereIs(target, world)}.`, ...remarks.filter(Boolean)].join(" ");
}

export function describeShip(world: World): string {
  const { me, hull, cargo, company, autopilot, health } = world;
  const credits = `${counted(company.credits, "credit")}.`;
  if (!me || !hull) return `You have no ship. ${credits}`;
  const speed = me.hidden ? "" : ` Speed ${number(world.tracker.velocity.length())}.`;
  const duty = autopilot ? ` Autopilot: ${dutyWords(autopilot)}.` : "";
  return `${world.whereabouts}.${speed}${duty} Hull ${health} percent. Cargo ${cargo} of ${hull.hold}. ${credits}`;
}

export function describeHere(world: World): string {
  const nouns: [ContactType, string][] = [
    ["hostile", "hostile"],
    ["station", "station"],
    ["own", "own ship"],
    ["neutral", "neutral ship"],
    ["crate", "crate"],
    ["rock", "rock"],
  ];
  const counts = nouns.flatMap(([type, noun]) => {
    const { length } = world.contacts(type);
    return length > 0 ? [counted(length, noun)] : [];
  });
  return `${world.whereabouts}. ${counts.join(", ") || "Nothing in range"}.`;
}

export function describeHostiles(world: World): string {
  const hostiles = world.contacts("hostile").sort((a, b) => world.gapTo(a) - world.gapTo(b));
  if (hostiles.length === 0) return "No hostiles.";
  return `${counted(hostiles.length, "hostile")}, the nearest ${whereIs(hostiles[0], world)}.`;
}

export function describeNews(world: World): string {
  const duties = new Map<string, number>();
  for (const { duty, docked } of world.fleet) {
    const doing = docked && duty !== "mine" ? "docked" : dutyWords(duty);
    duties.set(doing, (duties.get(doing) ?? 0) + 1);
  }
  const fleet = [...duties].map(([doing, count]) => `${count} ${doing}`).join(", ") || "no ships";
  const stored = world.company.stores.reduce((sum, { amount }) => sum + amount, 0);
  return `${describeHostiles(world)} Fleet: ${fleet}. ${counted(stored, "tonne")} in store.`;
}
