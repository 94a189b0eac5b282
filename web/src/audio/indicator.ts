// The target indicator: a call of two notes that comes from the target. docs/players/by-ear.md says how to read it.
import type { Mixer, Note } from "./mixer";
import { bearingOf, elevationOf, type Offset, rangeOf, remotenessOf, type Scale } from "./offset";

const aheadHertz = 880;
const [noteMs, stepMs] = [55, 70];
const [quickestMs, slowestMs] = [250, 1500];
const alignedDegrees = 5;

export interface Cue {
  /** The first note falls by an octave as the target goes from ahead to behind. */
  bearingHertz: number;
  /** The second is up to an octave above or below the first, as the target is. */
  heightHertz: number;
  /** There is a third note. */
  aligned: boolean;
  /** From one call to the next. */
  periodMs: number;
}

// A square root spends most of the octave near zero, where steering needs it.
const octavesFor = (share: number) => Math.sign(share) * Math.sqrt(Math.abs(share));

function cueFor(target: Offset, scale: Scale): Cue {
  const bearingHertz = aheadHertz / 2 ** octavesFor(Math.abs(bearingOf(target)) / 180);
  return {
    bearingHertz,
    heightHertz: bearingHertz * 2 ** octavesFor(elevationOf(target) / 90),
    aligned: target.forward >= rangeOf(target) * Math.cos((alignedDegrees * Math.PI) / 180),
    periodMs: quickestMs + (slowestMs - quickestMs) * remotenessOf(target, scale),
  };
}

export class Indicator {
  private calledAt = Number.NEGATIVE_INFINITY;

  /** Calls if it is time to. It must be asked often, since the period shortens as the target nears. */
  advance(mixer: Mixer, target: Offset, scale: Scale, now: number): void {
    const { bearingHertz, heightHertz, aligned, periodMs } = cueFor(target, scale);
    if (now < this.calledAt + periodMs) return;
    this.calledAt = now;
    const pitches = [bearingHertz, heightHertz, ...(aligned ? [2 * aheadHertz] : [])];
    const notes = pitches.map((hertz, nth): Note => ({ wave: "triangle", hertz, ms: noteMs, afterMs: nth * stepMs }));
    mixer.play("indicator", notes, { from: target });
  }
}
