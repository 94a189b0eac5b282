// Turns the keys and buttons that are held into the flown ship's controls.
import { bearingOf, elevationOf } from "@myriad/web/audio";
import type { Message } from "@myriad/web/net";
import { toLocal } from "@myriad/web/space";
import { clamp } from "@myriad/web/util";
import type { World } from "../state/world";
import type { Action } from "./bindings";

/** The server takes 30 a second, and lets controls lapse after 2 s. */
const [leastMsBetween, repeatMs] = [40, 500];
const gentleShare = 0.25;
/** Turning to the target: percent of the controls for each degree off, and how far ahead the turn is judged. */
const [percentPerDegree, foresightSeconds] = [4, 0.2];

export class FlightControls {
  readonly held = new Set<Action>();
  gentle = false;
  assist = true;
  /** Where the mouse is pulling the nose, from -1 to 1. */
  stick?: { right: number; up: number };
  /** As last worked out, for the flames. */
  surge = 0;
  private sent = { text: "", at: 0, assist: true, idle: true };

  constructor(
    private readonly world: World,
    private readonly send: (command: Message) => void,
  ) {}

  release(): void {
    this.held.clear();
    this.stick = undefined;
  }

  /** Sends nothing while the controls stay at rest. */
  steer(now: number): void {
    const controls = this.controls();
    const { assist, sent } = this;
    const [text, idle] = [JSON.stringify(controls), !Object.values(controls).some(Boolean)];
    this.surge = controls.surge;
    const hasChanged = assist !== sent.assist || (idle ? !sent.idle : text !== sent.text);
    if (now < sent.at + (hasChanged ? leastMsBetween : repeatMs) || (idle && !hasChanged)) return;
    this.sent = { text, at: now, assist, idle };
    this.send({ type: "steer", ...controls, assist });
  }

  private controls() {
    const { held, stick } = this;
    const isFlying = this.world.me?.hidden === false;
    const facing = held.has("face") ? this.turnToTarget() : undefined;
    const axis = (more: Action, less: Action, extra = 0) => {
      const keys = (Number(held.has(more)) - Number(held.has(less))) * (this.gentle ? gentleShare : 1);
      return isFlying ? Math.round(clamp(100 * keys + extra, -100, 100)) : 0;
    };
    return {
      surge: axis("forward", "backward"),
      sway: axis("left", "right"),
      heave: axis("rise", "sink"),
      pitch: axis("nose_up", "nose_down", facing?.pitch ?? 100 * (stick?.up ?? 0)),
      yaw: axis("nose_left", "nose_right", facing?.yaw ?? -100 * (stick?.right ?? 0)),
      roll: axis("roll_right", "roll_left"),
      fire: isFlying && held.has("fire"),
      mine: isFlying && held.has("mine"),
    };
  }

  private turnToTarget(): { pitch: number; yaw: number } | undefined {
    const { me, aimPoint } = this.world;
    if (!me || !aimPoint) return undefined;
    const soon = aimPoint.clone().addScaledVector(aimPoint.clone().cross(me.spin), foresightSeconds);
    const offset = toLocal(me.facing, soon);
    return { pitch: percentPerDegree * elevationOf(offset), yaw: -percentPerDegree * bearingOf(offset) };
  }
}
