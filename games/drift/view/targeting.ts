// Chooses the target: by sort, by the nose, or by a click.
import { Cycle } from "@myriad/ear/cycle";
import type { Message } from "@myriad/messages";
import { asMetBy, type Body } from "@myriad/space/bodies";
import type { Lens, Pixel } from "@myriad/space/lens";
import { describeTarget } from "./ear/descriptions";
import type { Situation, Sort } from "./situation";

const rounds = {
  ships: ["hostile", "neutral", "own"],
  hostiles: ["hostile"],
  stations: ["station"],
  rocks: ["rock", "crate"],
} satisfies Record<string, Sort[]>;

const clickPixels = 30;
const msToConfirm = 2000;

const least = (bodies: Body[], measure: (body: Body) => number): Body | undefined =>
  bodies.map((body) => ({ body, size: measure(body) })).sort((a, b) => a.size - b.size)[0]?.body;

export class Targeting {
  private readonly cycle = new Cycle<Body>(({ id }) => id);
  private round = "";
  private sentAt = 0;

  constructor(
    private readonly situation: Situation,
    private readonly send: (command: Message) => void,
    private readonly answer: (text: string) => void,
  ) {}

  /** Nearest first. False if there is none. */
  next(round: keyof typeof rounds, backward = false): boolean {
    const { situation } = this;
    if (round !== this.round || !situation.target) this.cycle.restart();
    this.round = round;
    const bodies = situation.contacts(...rounds[round]).sort((a, b) => situation.gapTo(a) - situation.gapTo(b));
    const step = this.cycle.step(bodies, backward, performance.now());
    if (step) this.choose(step.thing, step.count > 1 ? ` ${step.place} of ${step.count}.` : "");
    return step !== undefined;
  }

  ahead(): void {
    const { me } = this.situation;
    const offNose = ({ position }: Body) => (me ? -asMetBy(me.facing, position).forward / position.length() : 0);
    this.choose(least(this.situation.contacts(), offNose));
  }

  under({ x, y }: Pixel, lens: Lens): void {
    const pixelsOff = ({ position }: Body) => {
      const pixel = lens.pixelOf(position);
      return pixel ? Math.hypot(pixel.x - x, pixel.y - y) : Number.POSITIVE_INFINITY;
    };
    const isHit = (body: Body) => pixelsOff(body) < clickPixels + lens.pixelsAcross(body.radius, body.position);
    const hit = least(this.situation.contacts().filter(isHit), pixelsOff);
    if (hit) this.choose(hit);
  }

  choose(body: Body | undefined, more = ""): void {
    this.situation.targetId = body?.id ?? "0";
    this.tell(performance.now());
    this.answer(describeTarget(this.situation) + more);
  }

  /** The autopilot picks targets of its own, so the guns must be told again when it hands back. */
  confirm(now: number): void {
    const { target, ship, autopilot } = this.situation;
    if (target && !autopilot && ship?.target !== target.id && now > this.sentAt + msToConfirm) this.tell(now);
  }

  private tell(now: number): void {
    this.sentAt = now;
    this.send({ type: "target", body: this.situation.targetId });
  }
}
