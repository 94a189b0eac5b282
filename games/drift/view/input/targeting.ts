// Chooses the target: by type, by the nose, or by a click.
import { Cycle } from "@myriad/web/audio";
import type { Message } from "@myriad/web/net";
import { type Body, type Pixel, type SpaceCamera, toLocal } from "@myriad/web/space";
import { describeTarget } from "../audio/descriptions";
import type { ContactType, World } from "../state/world";

const rounds = {
  ships: ["hostile", "neutral", "own"],
  hostiles: ["hostile"],
  stations: ["station"],
  rocks: ["rock", "crate"],
} satisfies Record<string, ContactType[]>;

const clickPixels = 30;
const msToConfirm = 2000;

const least = (bodies: Body[], measure: (body: Body) => number): Body | undefined =>
  bodies.map((body) => ({ body, size: measure(body) })).sort((a, b) => a.size - b.size)[0]?.body;

export class Targeting {
  private readonly cycle = new Cycle<Body>(({ id }) => id);
  private round = "";
  private sentAt = 0;

  constructor(
    private readonly world: World,
    private readonly send: (command: Message) => void,
    private readonly answer: (text: string) => void,
  ) {}

  /** Nearest first. False if there is none. */
  next(round: keyof typeof rounds, backward = false): boolean {
    const { world } = this;
    if (round !== this.round || !world.target) this.cycle.restart();
    this.round = round;
    const bodies = world.contacts(...rounds[round]).sort((a, b) => world.gapTo(a) - world.gapTo(b));
    const step = this.cycle.step(bodies, backward, performance.now());
    if (step) this.choose(step.thing, step.count > 1 ? ` ${step.place} of ${step.count}.` : "");
    return step !== undefined;
  }

  ahead(): void {
    const { me } = this.world;
    const offNose = ({ position }: Body) => (me ? -toLocal(me.facing, position).forward / position.length() : 0);
    this.choose(least(this.world.contacts(), offNose));
  }

  under({ x, y }: Pixel, camera: SpaceCamera): void {
    const pixelsOff = ({ position }: Body) => {
      const pixel = camera.pixelOf(position);
      return pixel ? Math.hypot(pixel.x - x, pixel.y - y) : Number.POSITIVE_INFINITY;
    };
    const isHit = (body: Body) => pixelsOff(body) < clickPixels + camera.pixelsAcross(body.radius, body.position);
    const hit = least(this.world.contacts().filter(isHit), pixelsOff);
    if (hit) this.choose(hit);
  }

  choose(body: Body | undefined, more = ""): void {
    this.world.targetId = body?.id ?? "0";
    this.tell(performance.now());
    this.answer(describeTarget(this.world) + more);
  }

  /** The autopilot picks targets of its own, so the guns must be told again when it hands back. */
  confirm(now: number): void {
    const { target, ship, autopilot } = this.world;
    if (target && !autopilot && ship?.target !== target.id && now > this.sentAt + msToConfirm) this.tell(now);
  }

  private tell(now: number): void {
    this.sentAt = now;
    this.send({ type: "target", body: this.world.targetId });
  }
}
