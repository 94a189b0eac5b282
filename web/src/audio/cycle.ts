// Steps through things one key press at a time. They keep the order that they had when the round began, so that
// none is skipped or met twice because it moved.

export interface Step<Thing> {
  thing: Thing;
  /** From 1. */
  place: number;
  count: number;
}

const roundLastsMs = 30_000;

export class Cycle<Thing> {
  private order: unknown[] = [];
  private current: unknown;
  private steppedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly keyOf: (thing: Thing) => unknown) {}

  /** `things` has the most wanted first. After a pause, a new round begins. */
  step(things: readonly Thing[], backward: boolean, now: number): Step<Thing> | undefined {
    if (now > this.steppedAt + roundLastsMs) this.restart();
    this.steppedAt = now;
    const present = new Map(things.map((thing) => [this.keyOf(thing), thing]));
    // The current one stays until it has been stepped from, even if it is gone.
    const kept = this.order.filter((key) => present.has(key) || key === this.current);
    const order = [...new Set([...kept, ...present.keys()])];
    const at = order.indexOf(this.current);
    this.current = order.at(backward ? Math.max(at, 0) - 1 : (at + 1) % order.length);
    this.order = order.filter((key) => present.has(key));
    const thing = present.get(this.current);
    return thing && { thing, place: this.order.indexOf(this.current) + 1, count: this.order.length };
  }

  restart(): void {
    this.order = [];
    this.current = undefined;
  }
}
