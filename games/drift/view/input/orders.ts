// Everything that the player can ask of a ship or a station, with a word of answer for each.
import type { Message } from "@myriad/web/net";
import { spaced } from "@myriad/web/ui";
import type { Duty } from "../state/briefing";
import type { World } from "../state/world";

export class Orders {
  constructor(
    private readonly world: World,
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
    const { world } = this;
    const { target } = world;
    const type = target && world.typeOf(target);
    if (type === "station") this.fly("dock", "Autopilot: docking.");
    else if (type === "rock") this.fly("mine", "Autopilot: mining and hauling.");
    else if (target && type === "own" && world.hasBays(target)) this.flyAtTarget("dock", "docking in");
    else if (type === "own") this.flyAtTarget("escort", "escorting");
    else if (type === "crate") this.flyAtTarget("salvage", "salvaging");
    else this.flyAtTarget("attack", "attacking");
  }

  dockOrUndock(): void {
    if (this.world.isDocked) this.fly("undock", "Undocking.");
    else this.request({ type: "dock" }, "Asking to dock.");
  }

  travel(site: number): void {
    this.fly("travel", `Setting out for ${this.world.settings.sites[site].name}.`, { site });
  }

  trade(good: number, amount: number): void {
    const name = spaced(this.world.settings.goods[good].name);
    this.request({ type: "trade", good, amount }, `${amount > 0 ? "Buying" : "Selling"} ${Math.abs(amount)} ${name}.`);
  }

  private flyAtTarget(duty: Duty, doing: string): void {
    const { target } = this.world;
    if (target) this.fly(duty, `Autopilot: ${doing} ${this.world.nameOf(target)}.`, { subject: target.id });
    else this.answer("No target.");
  }

  private fly(duty: Duty, answer: string, details = {}): void {
    const { me } = this.world;
    if (me) this.give([me.id], duty, answer, details);
    else this.answer("You have no ship.");
  }
}
