// A clock that counts ticks smoothly, though they arrive unevenly and the server may slow them down.
import { clamp } from "../util/math";

/** The share of its error that the clock makes up at each tick. */
const slew = 0.06;
/** It stops this far past the newest tick, and jumps if it is this far behind. */
const mostSecondsOff = 0.25;

export class TickClock {
  private newest = Number.NEGATIVE_INFINITY;
  private ticksPerSecond = 1;
  private anchor = { tick: Number.NEGATIVE_INFINITY, ms: 0 };

  arrived(tick: number, ticksPerSecond: number, now: number): void {
    const reading = this.read(now);
    const isLost = Math.abs(tick - reading) > mostSecondsOff * ticksPerSecond;
    this.anchor = { tick: isLost ? tick : reading + (tick - reading) * slew, ms: now };
    this.newest = tick;
    this.ticksPerSecond = ticksPerSecond;
  }

  /** How far the present is past the newest tick. It may be negative. */
  secondsPast(now: number): number {
    return clamp((this.read(now) - this.newest) / this.ticksPerSecond, -mostSecondsOff, mostSecondsOff) || 0;
  }

  private read(now: number): number {
    const running = this.anchor.tick + ((now - this.anchor.ms) * this.ticksPerSecond) / 1000;
    return Math.min(running, this.newest + mostSecondsOff * this.ticksPerSecond);
  }
}
