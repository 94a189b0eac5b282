// Works out what has happened from one tick to the next, and from the server's notices.
import type { Rank } from "@myriad/web/audio";
import type { Message } from "@myriad/web/net";
import type { Body } from "@myriad/web/space";
import { counted, number, spaced } from "@myriad/web/ui";
import type { Duty } from "./briefing";
import type { World } from "./world";

export type GameEvent =
  | { kind: "destroyed" | "hit" | "shot"; body: Body }
  | { kind: "docked" | "paid" }
  | { kind: "news"; topic: string; rank: Rank; text: string };

const news = (topic: string, text: string, rank: Rank = "news"): GameEvent => ({ kind: "news", topic, rank, text });

export function eventsIn(notice: Message, world: World): GameEvent[] {
  const hull = () => spaced(world.settings.hulls[Number(notice.hull)].name);
  if (notice.type === "lost") return [news("lost", `You have lost a ${hull()}.`, "urgent")];
  if (notice.type !== "bounty") return [];
  return [{ kind: "paid" }, news("bounty", `Bounty of ${number(Number(notice.credits))} credits for a ${hull()}.`)];
}

export class EventDetector {
  private healths = new Map<string, number>();
  private bolts = new Set<number>();
  private before?: { id: string; whereabouts: string; autopilot?: Duty; isFull: boolean; credits: number };

  detect(world: World): GameEvent[] {
    return [...this.amongBodies(world), ...this.aboard(world)];
  }

  private *amongBodies(world: World): Iterable<GameEvent> {
    if (world.me?.id !== this.before?.id) this.healths.clear();
    const { bodies } = world.tracker;
    // What is streamed is too coarse to show every hit, but the flown ship's own figure is exact.
    const healthOf = (body: Body) => (body === world.me ? (world.ship?.health ?? 0) : body.health);
    for (const body of bodies) {
      const type = world.typeOf(body);
      if (type === "bolt") {
        if (!body.destroyed && !this.bolts.has(body.handle)) yield { kind: "shot", body };
      } else if (body.destroyed) {
        if (type !== "crate") yield { kind: "destroyed", body };
        if (body.id === world.targetId) yield news("target", "Target destroyed.", "urgent");
      } else if (type !== "rock" && healthOf(body) < (this.healths.get(body.id) ?? 0)) {
        yield { kind: "hit", body };
      }
    }
    this.healths = new Map(bodies.map((body) => [body.id, healthOf(body)]));
    this.bolts = new Set(bodies.filter(({ shape }) => shape === "bolt").map(({ handle }) => handle));
  }

  private *aboard(world: World): Iterable<GameEvent> {
    const { me, whereabouts, autopilot, cargo, hull, isDocked } = world;
    if (!me || !hull) return;
    const { before } = this;
    const isFull = cargo > 0 && cargo >= hull.hold;
    const { credits } = world.company;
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
