// The presenter that speaks. It counts what happens while the narrator is busy, and says the sum.
import type { Ear, Rank } from "@myriad/web/audio";
import type { Actor } from "@myriad/web/map";
import type { Presenter } from "@myriad/web/shell";
import { counted, sentences, spaced } from "@myriad/web/ui";
import { countdownOf } from "../hud/top_bar";
import { enemiesOf } from "../input/cursor_stops";
import type { GameEvent } from "../state/events";
import type { View } from "../state/view";
import { nameOf, phrase, tally, whereIs } from "./descriptions";
import { enemiesInSight, fighting, idleWorkers } from "./summary";

/** Each topic's rank, and the seconds for which it then keeps quiet. */
const topics = {
  alarm: ["urgent", 15],
  razed: ["urgent", 5],
  countdown: ["urgent", 30],
  battle: ["news", 10],
  sighted: ["news", 20],
  conquered: ["news", 5],
  progress: ["detail", 4],
  idle: ["detail", 30],
} satisfies Record<string, [Rank, number]>;

// These bound what is kept for a report that is never wanted.
const mostCounted = 10_000;
const mostProgressLines = 4;

const verbs: Record<string, string> = {
  move: "moving to",
  attack_move: "advancing on",
  patrol: "patrolling to",
  attack: "attacking",
  follow: "following",
  escort: "escorting",
  gather: "gathering at",
  repair: "working on",
  take: "fetching",
  enter: "entering",
  rally: "rallying at",
};

export class Announcer implements Presenter<GameEvent> {
  private fallen = { lost: [] as string[], killed: [] as string[], razed: [] as string[], conquered: [] as string[] };
  private readonly progressCounts = new Map<string, number>();
  private known = { enemies: 0, idle: 0, arrived: false };

  constructor(
    private readonly ear: Pick<Ear, "answer" | "report" | "clear">,
    private readonly view: View,
    private readonly greeting: () => string,
  ) {}

  update(): void {
    const { view, known } = this;
    const [enemies, idle] = [enemiesOf(view).length, idleWorkers(view.realm)];
    if (!known.arrived) this.ear.report({ topic: "greeting", rank: "urgent", text: this.greeting() });
    // Only a force that has doubled is news again.
    const grown = enemies > 2 * known.enemies;
    if (grown) this.report("sighted", () => enemiesInSight(view));
    if (idle > known.idle) this.report("idle", () => this.idleNews());
    if (view.realm.affairs?.victory_at) this.report("countdown", () => countdownOf(view.realm));
    this.known = { enemies: grown ? enemies : Math.min(enemies, known.enemies), idle, arrived: true };
  }

  notice(event: GameEvent): void {
    switch (event.type) {
      case "answered":
        this.ear.answer(sentences(event.text));
        break;
      case "announced":
        this.ear.report({ topic: event.topic, rank: "urgent", text: event.text, quietMs: 0 });
        break;
      case "ordered":
        this.ear.answer(sentences(this.orderWords(event)));
        break;
      case "alerted":
        this.noteAlert(event);
        break;
      case "died":
        this.noteDeath(event.actor);
    }
  }

  clear(): void {
    this.ear.clear();
    this.progressCounts.clear();
    this.fallen = { lost: [], killed: [], razed: [], conquered: [] };
    this.known = { enemies: 0, idle: 0, arrived: false };
  }

  private report(topic: keyof typeof topics, words: () => string): void {
    const [rank, quietSeconds] = topics[topic];
    this.ear.report({ topic, rank, text: () => sentences(words()), quietMs: quietSeconds * 1000 });
  }

  private idleNews(): string {
    const idle = idleWorkers(this.view.realm);
    return idle > 0 ? counted(idle, "idle worker") : "";
  }

  private orderWords({ command, goal, thing }: Extract<GameEvent, { type: "ordered" }>): string {
    const { type, kind, ability, power, queue } = command;
    const where = whereIs(goal, this.view);
    const words = verbs[type]
      ? `${verbs[type]} ${thing ? nameOf(this.view.realm, thing.latest) : where.replace(/^at /, "")}`
      : `${type === "build" ? "building" : "casting"} ${spaced(String(kind ?? ability ?? power))}, ${where}`;
    return queue ? `then ${words}` : words;
  }

  private noteAlert({ text, spot, urgent, topic }: Extract<GameEvent, { type: "alerted" }>): void {
    const words = () => phrase(text, spot && whereIs(spot, this.view));
    if (topic === "attack") this.report("alarm", words);
    else if (urgent || !spot) this.ear.report({ topic, rank: urgent ? "urgent" : "news", text: sentences(words()) });
    else {
      this.progressCounts.set(text, (this.progressCounts.get(text) ?? 0) + 1);
      this.report("progress", () => {
        const latest = [...this.progressCounts].slice(-mostProgressLines);
        this.progressCounts.clear();
        return sentences(...latest.map(([what, times]) => phrase(what, times > 1 && `${times} times`)));
      });
    }
  }

  private noteDeath({ latest }: Actor): void {
    const { kind, owner } = latest;
    const { catalogue, teams } = this.view.realm;
    const [unit, building] = [catalogue.unit(kind), catalogue.building(kind)];
    const own = owner === teams.viewer;
    if (!(unit || building) || !(own || this.view.realm.isFoe(latest))) return;
    const notable = building !== undefined || unit?.role === "hero";
    const list = notable ? (own ? "razed" : "conquered") : own ? "lost" : "killed";
    const kinds = this.fallen[list];
    if (kinds.length < mostCounted) kinds.push(kind);
    if (list === "razed") this.report(list, () => `you lost ${tally(kinds.splice(0))}`);
    else if (list === "conquered") this.report(list, () => `the enemy lost ${tally(kinds.splice(0))}`);
    else this.report("battle", () => this.battleNews());
  }

  private battleNews(): string {
    const [lost, killed] = [this.fallen.lost.splice(0), this.fallen.killed.splice(0)];
    return sentences(
      fighting(this.view, performance.now()),
      phrase(lost.length > 0 && `you lost ${tally(lost, 1)}`, killed.length > 0 && `the enemy lost ${killed.length}`),
    );
  }
}
