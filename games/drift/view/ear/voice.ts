// The presenter that is heard: sounds round the pilot's head, and speech.
import { Ear } from "@myriad/ear/ear";
import type { Presenter } from "@myriad/presenter";
import { asMetBy, type Body } from "@myriad/space/bodies";
import { spokenLength } from "@myriad/space/lengths";
import type { Vector3 } from "three";
import type { Happening } from "../happenings";
import type { Situation } from "../situation";
import { describeHostiles } from "./descriptions";
import { echoes, effects } from "./sounds";

const scale = { near: 150, far: 12_000 };
const threatMetres = 2500;
/** An approach is called out at each of these. */
const milestones = [250, 500, 1000, 2000, 4000, 8000];
const warningSeconds = 4;
const leastHarmfulSpeed = 30;
const miningBeatMs = 300;
/** A fleet in battle would otherwise leave no time for anything else. */
const quietMs: Record<string, number> = { lost: 10_000, bounty: 5000, credits: 3000 };

export class Voice implements Presenter<Happening> {
  readonly ear = new Ear({
    scale: () => scale,
    contacts: () => this.contacts(),
    target: () => (this.situation.me?.hidden ? undefined : this.offsetOf(this.situation.aimPoint)),
  });
  private before = { threats: 0, targetId: "0", milestone: 0, canDock: false };
  private minedAt = 0;

  constructor(private readonly situation: Situation) {}

  update(now: number): void {
    const { situation, ear, before } = this;
    const { me, target, targetId, isInDockingRange: canDock } = situation;
    const threats = situation.contacts("hostile").filter((body) => situation.gapTo(body) < threatMetres).length;
    const milestone = milestones.filter((metres) => target && metres < situation.gapTo(target)).length;
    this.before = { threats, targetId, milestone, canDock };
    if (!me || me.hidden) return;
    if (threats > before.threats) {
      ear.report({ topic: "threats", rank: "news", text: () => describeHostiles(situation), quietMs: 20_000 });
    }
    if (canDock && !before.canDock) ear.report({ topic: "range", rank: "urgent", text: "In docking range." });
    if (targetId === before.targetId && milestone < before.milestone) {
      const text = () => (situation.target ? `${spokenLength(situation.gapTo(situation.target))}.` : "");
      ear.report({ topic: "approach", rank: "detail", text, quietMs: 1500 });
    }
    const obstacle = situation.contacts("rock", "station").find((body) => this.isAboutToHit(body, me));
    if (obstacle) ear.report({ topic: "collision", rank: "urgent", text: `Collision warning: ${obstacle.shape}.` });
    if (me.beaming && now > this.minedAt + miningBeatMs) {
      this.minedAt = now;
      ear.play(effects.mining);
    }
  }

  notice(happening: Happening): void {
    const { ear, situation } = this;
    if (happening.kind === "news") {
      ear.report({ ...happening, quietMs: quietMs[happening.topic] ?? 0 });
    } else if (!("body" in happening)) {
      ear.play(effects[happening.kind]);
    } else if (happening.kind === "hit" && happening.body === situation.me) {
      ear.play(effects.hurt);
      ear.report({ topic: "hurt", rank: "urgent", text: () => `Hit. Hull ${situation.health} percent.` });
    } else {
      ear.play(effects[happening.kind], this.offsetOf(happening.body.position));
    }
  }

  private offsetOf(point: Vector3 | undefined) {
    const { me } = this.situation;
    return me && point && asMetBy(me.facing, point);
  }

  private *contacts() {
    for (const body of this.situation.contacts()) {
      const [offset, sort] = [this.offsetOf(body.position), this.situation.sortOf(body)];
      if (offset && sort !== "bolt") yield { offset, ...echoes[sort] };
    }
  }

  private isAboutToHit(body: Body, me: Body): boolean {
    const { situation } = this;
    const closing = situation.closingOn(body);
    if (situation.autopilot || closing < leastHarmfulSpeed || situation.gapTo(body) > closing * warningSeconds)
      return false;
    return body.position.clone().cross(body.velocity).length() / body.velocity.length() < body.radius + me.radius;
  }
}
