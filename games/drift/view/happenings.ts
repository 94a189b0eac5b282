// Works out what has happened from one tick to the next, and from the server's notices.
import type { Rank } from "@myriad/ear/narrator";
import type { Message } from "@myriad/messages";
import type { Body } from "@myriad/space/bodies";
import { counted, number, spaced } from "@myriad/ui/words";
import type { Duty } from "./briefing";
import type { Situation } from "./situation";

export type Happening =
  | { kind: "destroyed" | "hit" | "shot"; body: Body }
  | { kind: "docked" | "paid" }
  | { kind: "news"; topic: string; rank: Rank; text: string };

const news = (topic: string, text: string, rank: Rank = "news"): Happening => ({ kind: "news", topic, rank, text });

export function happeningsIn(notice: Message, situation: Situation): Happening[] {
  const hull = () => spaced(situation.settings.hulls[Number(notice.hull)].name);
  if (notice.type === "lost") return [news("lost", `You have lost a ${hull()}.`, "urgent")];
  if (notice.type !== "bounty") return [];
  return [{ kind: "paid" }, news("bounty", `Bounty of ${number(Number(notice.credits))} credits for a ${hull()}.`)];
}

export class Lookout {
  private healths = new Map<string, number>();
  private bolts = new Set<number>();
  private before?: { id: string; whereabouts: string; autopilot?: Duty; isFull: boolean; credits: number };

  look(situation: Situation): Happening[] {
    return [...this.amongBodies(situation), ...this.aboard(situation)];
  }

  private *amongBodies(situation: Situation): Iterable<Happening> {
    if (situation.me?.id !== this.before?.id) this.healths.clear();
    const { bodies } = situation.around;
    // What is streamed is too coarse to show every hit, but the flown ship's own figure is exact.
    const healthOf = (body: Body) => (body === situation.me ? (situation.ship?.health ?? 0) : body.health);
    for (const body of bodies) {
      const sort = situation.sortOf(body);
      if (sort === "bolt") {
        if (!body.destroyed && !this.bolts.has(body.handle)) yield { kind: "shot", body };
      } else if (body.destroyed) {
        if (sort !== "crate") yield { kind: "destroyed", body };
        if (body.id === situation.targetId) yield news("target", "Target destroyed.", "urgent");
      } else if (sort !== "rock" && healthOf(body) < (this.healths.get(body.id) ?? 0)) {
        yield { kind: "hit", body };
      }
    }
    this.healths = new Map(bodies.map((body) => [body.id, healthOf(body)]));
    this.bolts = new Set(bodies.filter(({ shape }) => shape === "bolt").map(({ handle }) => handle));
  }

  private *aboard(situation: Situation): Iterable<Happening> {
    const { me, whereabouts, autopilot, cargo, hull, isDocked } = situation;
    if (!me || !hull) return;
    const { before } = this;
    const isFull = cargo > 0 && cargo >= hull.hold;
    const { credits } = situation.company;
    this.before = { id: me.id, whereabouts, autopilot, isFull, credits };
    if (before && before.credits !== credits) yield news("credits", `${counted(credits, "credit")}.`, "detail");
    if (before?.id !== me.id) {
      yield news("whereabouts", `You are flying a ${spaced(hull.name)}. ${whereabouts}.`);
    } else if (before.whereabouts !== whereabouts) {
      if (isDocked) yield { kind: "docked" };
      yield news("whereabouts", `${whereabouts}.`, "urgent");
    } else if (before.autopilot && !autopilot) {
      yield news("autopilot", "Autopilot off.");
    } else if (isFull && !before.isFull) {
      yield news("hold", "The hold is full.");
    }
  }
}
