// The presenter that keeps the panels: the ship, the target, the credits, a hint and the latest news.
import { clamp } from "@myriad/grid";
import type { Presenter } from "@myriad/presenter";
import { writtenLength } from "@myriad/space/lengths";
import { box, type Child, element, faint, make, refill, write, writeForAWhile } from "@myriad/ui/dom";
import { counted, number, titled } from "@myriad/ui/words";
import { type Action, keyFor } from "../bindings";
import { dutyWords } from "../briefing";
import type { Happening } from "../happenings";
import type { Situation } from "../situation";

const refreshMs = 100;
const noticeMs = 5000;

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

export const showNotice = (text: string) => writeForAWhile("notice", text, noticeMs);

export class Panels implements Presenter<Happening> {
  private refreshedAt = 0;

  constructor(private readonly situation: Situation) {}

  update(now: number): void {
    if (now < this.refreshedAt + refreshMs) return;
    this.refreshedAt = now;
    write("credits", counted(this.situation.company.credits, "credit"));
    this.showShip();
    this.showTarget();
    const hints = this.hints().map(([actions, text]) => [actions.map(keyFor).join(" "), text]);
    refill(element("hint"), hints, () =>
      hints.flatMap(([keys, text]) => [make("kbd", {}, keys), ` ${text} `, make("br")]),
    );
  }

  notice(happening: Happening): void {
    if (happening.kind === "news" && happening.rank !== "detail") showNotice(happening.text);
  }

  private showShip(): void {
    const { me, hull, ship, cargo, autopilot, whereabouts, around } = this.situation;
    if (!me || !hull) {
      fillPanel("ship", "No ship", [], []);
      return;
    }
    const speed = Math.round(around.velocity.length());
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
        hullGauge(this.situation.health),
        ["Cargo", `${cargo} / ${hull.hold}`, cargo / hull.hold, "cargo"],
      ],
    );
  }

  private showTarget(): void {
    const { situation } = this;
    const { target } = situation;
    element("target").hidden = !target;
    if (!target) return;
    const closing = Math.round(situation.closingOn(target));
    const range = `${writtenLength(situation.gapTo(target))}, ${closing < 0 ? "opening" : "closing"} at ${number(Math.abs(closing))} m/s`;
    fillPanel(
      "target-facts",
      situation.nameOf(target),
      [range],
      situation.isShip(target) ? [hullGauge(target.health)] : [],
    );
  }

  private hints(): [Action[], string][] {
    const { situation } = this;
    const { target, me } = situation;
    const sort = target && situation.sortOf(target);
    const isFlying = me?.hidden === false;
    const isFoe = isFlying && (sort === "hostile" || sort === "neutral");
    const hints: [applies: unknown, Action[], string][] = [
      [situation.isDocked, ["station"], "trade and buy ships"],
      [situation.isDocked, ["dock"], "undock"],
      [isFlying && !target, ["forward", "left", "backward", "right"], "thrust"],
      [isFlying && !target, ["nose_left", "nose_up", "nose_down", "nose_right"], "or drag to turn"],
      [isFlying && !target, ["next_hostile", "next_rock", "next_station"], "hostile, rock, station"],
      [isFlying && target, ["face"], "turn to the target"],
      [isFoe, ["fire"], "fire"],
      [isFlying && sort === "rock", ["mine"], "mining laser"],
      [isFlying && situation.isInDockingRange, ["dock"], "dock"],
      [isFlying && target, ["approach"], "approach by autopilot"],
      [isFoe, ["engage"], "attack by autopilot"],
      [isFlying && sort === "rock", ["engage"], "mine by autopilot"],
      [isFlying && sort === "station", ["engage"], "dock by autopilot"],
      [isFlying && sort === "crate", ["engage"], "salvage by autopilot"],
      [true, ["help"], "help"],
    ];
    return hints.filter(([applies]) => applies).map(([, actions, text]) => [actions, text]);
  }
}
