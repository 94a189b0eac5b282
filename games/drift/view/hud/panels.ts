// The presenter that keeps the panels: the ship, the target, the credits, a hint and the latest news.
import type { Notices, Presenter } from "@myriad/web/shell";
import { writtenLength } from "@myriad/web/space";
import { box, type Child, counted, element, faint, make, number, refill, titled, write } from "@myriad/web/ui";
import { clamp } from "@myriad/web/util";
import { type Action, keyFor } from "../input/bindings";
import { dutyWords } from "../state/briefing";
import type { GameEvent } from "../state/events";
import type { World } from "../state/world";

const refreshMs = 100;

type Gauge = [label: string, reading: string, share: number, className?: string];

function gauge([label, reading, share, className = ""]: Gauge): HTMLElement {
  const made = box(`gauge ${className}`, faint(label), ` ${reading}`);
  made.style.setProperty("--share", `${clamp(100 * share || 0, 0, 100)}%`);
  return made;
}

const hullGauge = (percent: number): Gauge => [
  "Hull",
  `${percent}%`,
  percent / 100,
  percent < 35 ? "hull low" : "hull",
];

function fillPanel(id: string, title: string, lines: string[], gauges: Gauge[]): void {
  const children = (): Child[] => [make("h2", {}, title), ...lines.map((line) => faint(line)), ...gauges.map(gauge)];
  refill(element(id), [title, lines, gauges], children);
}

export class Panels implements Presenter<GameEvent> {
  private refreshedAt = 0;

  constructor(
    private readonly world: World,
    private readonly notices: Notices,
  ) {}

  update(now: number): void {
    if (now < this.refreshedAt + refreshMs) return;
    this.refreshedAt = now;
    write("credits", counted(this.world.company.credits, "credit"));
    this.showShip();
    this.showTarget();
    const hints = this.hints().map(([actions, text]) => [actions.map(keyFor).join(" "), text]);
    refill(element("hint"), hints, () =>
      hints.flatMap(([keys, text]) => [make("kbd", {}, keys), ` ${text} `, make("br")]),
    );
  }

  notice(event: GameEvent): void {
    if (event.kind === "news" && event.rank !== "detail") this.notices.show(event.text);
  }

  private showShip(): void {
    const { me, hull, ship, cargo, autopilot, whereabouts, tracker } = this.world;
    if (!me || !hull) {
      fillPanel("ship", "No ship", [], []);
      return;
    }
    const speed = Math.round(tracker.velocity.length());
    const mode = autopilot
      ? `Autopilot: ${dutyWords(autopilot)}`
      : `Flight assist ${ship?.controls.assist ? "on" : "off"}`;
    fillPanel(
      "ship",
      titled(hull.name),
      [whereabouts, mode],
      [
        [
          "Speed",
          ship?.phase === "cruising" ? "cruise" : `${writtenLength(speed)}/s`,
          ship?.phase === "cruising" ? 1 : speed / hull.speed,
        ],
        hullGauge(this.world.health),
        ["Cargo", `${cargo} / ${hull.hold}`, cargo / hull.hold, "cargo"],
      ],
    );
  }

  private showTarget(): void {
    const { world } = this;
    const { target } = world;
    element("target").hidden = !target;
    if (!target) return;
    const closing = Math.round(world.closingOn(target));
    const range = `${writtenLength(world.gapTo(target))}, ${closing < 0 ? "opening" : "closing"} at ${number(Math.abs(closing))} m/s`;
    fillPanel("target-facts", world.nameOf(target), [range], world.isShip(target) ? [hullGauge(target.health)] : []);
  }

  private hints(): [Action[], string][] {
    const { world } = this;
    const { target, me } = world;
    const type = target && world.typeOf(target);
    const isFlying = me?.hidden === false;
    const isFoe = isFlying && (type === "hostile" || type === "neutral");
    const hints: [applies: unknown, Action[], string][] = [
      [world.isDocked, ["station"], "trade and buy ships"],
      [world.isDocked, ["dock"], "undock"],
      [isFlying && !target, ["forward", "left", "backward", "right"], "thrust"],
      [isFlying && !target, ["nose_left", "nose_up", "nose_down", "nose_right"], "or drag to turn"],
      [isFlying && !target, ["next_hostile", "next_rock", "next_station"], "hostile, rock, station"],
      [isFlying && target, ["face"], "turn to the target"],
      [isFoe, ["fire"], "fire"],
      [isFlying && type === "rock", ["mine"], "mining laser"],
      [isFlying && world.isInDockingRange, ["dock"], "dock"],
      [isFlying && target, ["approach"], "approach by autopilot"],
      [isFoe, ["engage"], "attack by autopilot"],
      [isFlying && type === "rock", ["engage"], "mine by autopilot"],
      [isFlying && type === "station", ["engage"], "dock by autopilot"],
      [isFlying && type === "crate", ["engage"], "salvage by autopilot"],
      [true, ["help"], "help"],
    ];
    return hints.filter(([applies]) => applies).map(([, actions, text]) => [actions, text]);
  }
}
