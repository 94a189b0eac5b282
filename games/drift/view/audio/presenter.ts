// The presenter that is heard: sounds round the pilot's head, and speech.
import { Ear } from "@myriad/web/audio";
import type { Presenter } from "@myriad/web/shell";
import { type Body, spokenLength, toLocal } from "@myriad/web/space";
import type { Vector3 } from "three";
import type { GameEvent } from "../state/events";
import type { World } from "../state/world";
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

export class AudioPresenter implements Presenter<GameEvent> {
  readonly ear = new Ear({
    scale: () => scale,
    contacts: () => this.contacts(),
    target: () => (this.world.me?.hidden ? undefined : this.offsetOf(this.world.aimPoint)),
  });
  private before = { threats: 0, targetId: "0", milestone: 0, canDock: false };
  private minedAt = 0;

  constructor(private readonly world: World) {}

  update(now: number): void {
    const { world, ear, before } = this;
    const { me, target, targetId, isInDockingRange: canDock } = world;
    const threats = world.contacts("hostile").filter((body) => world.gapTo(body) < threatMetres).length;
    const milestone = milestones.filter((metres) => target && metres < world.gapTo(target)).length;
    this.before = { threats, targetId, milestone, canDock };
    if (!me || me.hidden) return;
    if (threats > before.threats) {
      ear.report({ topic: "threats", rank: "news", text: () => describeHostiles(world), quietMs: 20_000 });
    }
    if (canDock && !before.canDock) ear.report({ topic: "range", rank: "urgent", text: "In docking range." });
    if (targetId === before.targetId && milestone < before.milestone) {
      const text = () => (world.target ? `${spokenLength(world.gapTo(world.target))}.` : "");
      ear.report({ topic: "approach", rank: "detail", text, quietMs: 1500 });
    }
    const obstacle = world.contacts("rock", "station").find((body) => this.isAboutToHit(body, me));
    if (obstacle) ear.report({ topic: "collision", rank: "urgent", text: `Collision warning: ${obstacle.shape}.` });
    if (me.beaming && now > this.minedAt + miningBeatMs) {
      this.minedAt = now;
      ear.play(effects.mining);
    }
  }

  notice(event: GameEvent): void {
    const { ear, world } = this;
    if (event.kind === "news") {
      ear.report({ ...event, quietMs: quietMs[event.topic] ?? 0 });
    } else if (!("body" in event)) {
      ear.play(effects[event.kind]);
    } else if (event.kind === "hit" && event.body === world.me) {
      ear.play(effects.hurt);
      ear.report({ topic: "hurt", rank: "urgent", text: () => `Hit. Hull ${world.health} percent.` });
    } else {
      ear.play(effects[event.kind], this.offsetOf(event.body.position));
    }
  }

  private offsetOf(point: Vector3 | undefined) {
    const { me } = this.world;
    return me && point && toLocal(me.facing, point);
  }

  private *contacts() {
    for (const body of this.world.contacts()) {
      const [offset, type] = [this.offsetOf(body.position), this.world.typeOf(body)];
      if (offset && type !== "bolt") yield { offset, ...echoes[type] };
    }
  }

  private isAboutToHit(body: Body, me: Body): boolean {
    const { world } = this;
    const closing = world.closingOn(body);
    if (world.autopilot || closing < leastHarmfulSpeed || world.gapTo(body) > closing * warningSeconds) return false;
    return body.position.clone().cross(body.velocity).length() / body.velocity.length() < body.radius + me.radius;
  }
}
