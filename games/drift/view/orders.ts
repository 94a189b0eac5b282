// Everything that the player can ask of a ship or a station, with a word of answer for each.
import type { Message } from "@myriad/messages";
import { spaced } from "@myriad/ui/words";
import type { Duty } from "./briefing";
import type { Situation } from "./situation";

export class Orders {
  constructor(
    private readonly situation: Situation,
    private readonly send: (command: Message) => void,
    private readonly answer: (text: string) => void,
  ) {}

  give(ships: string[], duty: Duty, answer: string, details: { subject?: string; site?: number } = {}): void {
    this.request({ type: "order", ships, duty, ...details }, answer);
  }

  /** The answer says only what was asked for. A refusal or denial follows it. */
  request(command: Message, answer: string): void {
    this.send(command);
    this.answer(answer);
  }

  approach(): void {
    this.flyAtTarget("approach", "approaching");
  }

  /** Whatever suits the target. */
  engage(): void {
    const { situation } = this;
    const { target } = situation;
    const sort = target && situation.sortOf(target);
    if (sort === "station") this.fly("dock", "Autopilot: docking.");
    else if (sort === "rock") this.fly("mine", "Autopilot: mining and hauling.");
    else if (target && sort === "own" && situation.hasBays(target)) this.flyAtTarget("dock", "docking in");
    else if (sort === "own") this.flyAtTarget("escort", "escorting");
    else if (sort === "crate") this.flyAtTarget("salvage", "salvaging");
    else this.flyAtTarget("attack", "attacking");
  }

  dockOrUndock(): void {
    if (this.situation.isDocked) this.fly("undock", "Undocking.");
    else this.request({ type: "dock" }, "Asking to dock.");
  }

  travel(site: number): void {
    this.fly("travel", `Setting out for ${this.situation.settings.sites[site].name}.`, { site });
  }

  trade(good: number, amount: number): void {
    const name = spaced(this.situation.settings.goods[good].name);
    this.request({ type: "trade", good, amount }, `${amount > 0 ? "Buying" : "Selling"} ${Math.abs(amount)} ${name}.`);
  }

  private flyAtTarget(duty: Duty, doing: string): void {
    const { target } = this.situation;
    if (target) this.fly(duty, `Autopilot: ${doing} ${this.situation.nameOf(target)}.`, { subject: target.id });
    else this.answer("No target.");
  }

  private fly(duty: Duty, answer: string, details = {}): void {
    const { me } = this.situation;
    if (me) this.give([me.id], duty, answer, details);
    else this.answer("You have no ship.");
  }
}
