// The answers to a pilot's questions, in words.
import { steeringWords } from "@myriad/ear/offset";
import { asMetBy, type Body } from "@myriad/space/bodies";
import { spokenLength } from "@myriad/space/lengths";
import { counted, number } from "@myriad/ui/words";
import { dutyWords } from "../briefing";
import type { Situation, Sort } from "../situation";

export function whereIs(body: Body, situation: Situation): string {
  const range = spokenLength(situation.gapTo(body));
  return situation.me ? `${range}, ${steeringWords(asMetBy(situation.me.facing, body.position))}` : range;
}

export function describeTarget(situation: Situation): string {
  const { target } = situation;
  if (!target) return "No target.";
  const closing = Math.round(situation.closingOn(target));
  const remarks = [
    Math.abs(closing) > 1 && `${closing > 0 ? "Closing" : "Opening"} at ${number(Math.abs(closing))}.`,
    situation.isShip(target) && target.health < 100 && `Hull ${target.health} percent.`,
    target.shape === "station" && situation.isInDockingRange && "In docking range.",
  ];
  return [`${situation.nameOf(target)}, ${whereIs(target, situation)}.`, ...remarks.filter(Boolean)].join(" ");
}

export function describeShip(situation: Situation): string {
  const { me, hull, cargo, company, autopilot, health } = situation;
  const credits = `${counted(company.credits, "credit")}.`;
  if (!me || !hull) return `You have no ship. ${credits}`;
  const speed = me.hidden ? "" : ` Speed ${number(situation.around.velocity.length())}.`;
  const duty = autopilot ? ` Autopilot: ${dutyWords(autopilot)}.` : "";
  return `${situation.whereabouts}.${speed}${duty} Hull ${health} percent. Cargo ${cargo} of ${hull.hold}. ${credits}`;
}

export function describeHere(situation: Situation): string {
  const nouns: [Sort, string][] = [
    ["hostile", "hostile"],
    ["station", "station"],
    ["own", "own ship"],
    ["neutral", "neutral ship"],
    ["crate", "crate"],
    ["rock", "rock"],
  ];
  const counts = nouns.flatMap(([sort, noun]) => {
    const { length } = situation.contacts(sort);
    return length > 0 ? [counted(length, noun)] : [];
  });
  return `${situation.whereabouts}. ${counts.join(", ") || "Nothing in range"}.`;
}

export function describeHostiles(situation: Situation): string {
  const hostiles = situation.contacts("hostile").sort((a, b) => situation.gapTo(a) - situation.gapTo(b));
  if (hostiles.length === 0) return "No hostiles.";
  return `${counted(hostiles.length, "hostile")}, the nearest ${whereIs(hostiles[0], situation)}.`;
}

export function describeNews(situation: Situation): string {
  const duties = new Map<string, number>();
  for (const { duty, docked } of situation.fleet) {
    const doing = docked && duty !== "mine" ? "docked" : dutyWords(duty);
    duties.set(doing, (duties.get(doing) ?? 0) + 1);
  }
  const fleet = [...duties].map(([doing, count]) => `${count} ${doing}`).join(", ") || "no ships";
  const stored = situation.company.stores.reduce((sum, { amount }) => sum + amount, 0);
  return `${describeHostiles(situation)} Fleet: ${fleet}. ${counted(stored, "tonne")} in store.`;
}
