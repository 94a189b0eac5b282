// The SDK's sound, rendered offline by Chromium and measured from the samples.
import { fileURLToPath } from "node:url";
import { build, type Rollup } from "vite";
import { expect, test, vi } from "vitest";
import type { Offset } from "../../src/audio/offset";
import type * as rendering from "./render_sound";
import { useStage } from "./stage";

const stage = useStage();
// A render takes a second or so. One that has stalled will not finish.
vi.setConfig({ testTimeout: 60_000 });
const samplesPerMs = 48;

type Ears = [left: number[], right: number[]];

async function openStudio() {
  const entry = fileURLToPath(new URL("render_sound.ts", import.meta.url));
  const lib = { entry, name: "studio", formats: ["iife" as const] };
  const built = await build({ configFile: false, logLevel: "silent", build: { lib, write: false } });
  const page = await stage.open();
  await page.addScriptTag({ content: (built as Rollup.RollupOutput[])[0].output[0].code });
  return async (what: keyof typeof rendering, ...offsets: Offset[]) => {
    const script = `studio.${what}(...${JSON.stringify(offsets)}).then(JSON.stringify)`;
    return JSON.parse(await page.evaluate<string>(script)) as Ears;
  };
}

const at = (right: number, up: number, forward: number) => ({ right, up, forward });
const decibels = (samples: number[]) => 10 * Math.log10(samples.reduce((sum, sample) => sum + sample ** 2, 0));

/** By how long the left ear is ahead of the right, where the two agree best. */
function leadMs([left, right]: Ears): number {
  const lags = Array.from({ length: 97 }, (_, nth) => nth - 48);
  const agreement = lags.map((lag) => left.reduce((sum, sample, nth) => sum + sample * (right[nth + lag] ?? 0), 0));
  return lags[agreement.indexOf(Math.max(...agreement))] / samplesPerMs;
}

/** Each stretch of sound between silences. */
function notesIn([left, right]: Ears) {
  const loud = left.flatMap((sample, nth) => (Math.abs(sample) + Math.abs(right[nth]) > 0.01 ? nth : []));
  const starts = loud.filter((sample, nth) => nth === 0 || sample - loud[nth - 1] > 8 * samplesPerMs);
  return starts.map((start) => {
    const [inLeft, inRight] = [left, right].map((ear) => ear.slice(start, start + 35 * samplesPerMs));
    const strength = (hertz: number) => {
      const part = (wave: (angle: number) => number) =>
        inLeft.reduce((sum, sample, nth) => sum + sample * wave((2 * Math.PI * hertz * nth) / 48_000), 0);
      return Math.hypot(part(Math.sin), part(Math.cos));
    };
    const strengths = Array.from({ length: 49 }, (_, nth) => strength(220 * 2 ** (nth / 12)));
    // From 880 Hz.
    const semitones = strengths.indexOf(Math.max(...strengths)) - 24;
    return { ms: start / samplesPerMs, semitones, leftward: decibels(inLeft) - decibels(inRight) };
  });
}

test("a sound on the left is louder and earlier in the left ear, and the radar turns clockwise", async () => {
  const render = await openStudio();
  for (const side of [-1, 0, 1]) {
    const ears = await render("effect", at(5 * side, 0, side === 0 ? 5 : 0));
    const [louder, earlier] = [decibels(ears[0]) - decibels(ears[1]), leadMs(ears)];
    if (side === 0) {
      expect(Math.abs(louder)).toBeLessThan(2);
      expect(Math.abs(earlier)).toBeLessThan(0.1);
    } else {
      expect(-side * louder).toBeGreaterThan(5);
      expect(-side * earlier).toBeGreaterThan(0.4);
    }
  }

  const crowd = Array.from({ length: 1000 }, (_, nth) => at(-2 - nth / 100, 0, 0));
  const notes = notesIn(await render("radar", ...crowd, at(2, 0, 0), at(0, 0, -101)));
  const echoes = notes.filter(({ leftward }) => Math.abs(leftward) > 2);
  expect(echoes.map(({ ms, leftward }) => [Math.floor(ms / 200), Math.sign(leftward)])).toEqual([
    [3, -1],
    [9, 1],
  ]);
  expect(notes.length - echoes.length, "the four clicks, and nothing from beyond its range").toBe(4);
});

test("the indicator's first note gives the bearing, its second the height, and its period the distance", async () => {
  const render = await openStudio();
  const call = async (target: Offset) => {
    const notes = notesIn(await render("indicator", target));
    const next = notes.findIndex(({ ms }) => ms > notes[0].ms + 200);
    const periodMs = Math.round((notes[next].ms - notes[0].ms) / 25) * 25;
    return { semitones: notes.slice(0, next).map(({ semitones }) => semitones), periodMs, leftward: notes[0].leftward };
  };
  expect(await call(at(0, 0, 1))).toMatchObject({ semitones: [0, 0, 12], periodMs: 250 });
  expect(await call(at(0, 0, -100))).toMatchObject({ semitones: [-12, -12], periodMs: 1500 });
  const [left, right] = [await call(at(-7.07, 0, 7.07)), await call(at(7.07, 0, 7.07))];
  for (const side of [left, right]) expect(side).toMatchObject({ semitones: [-6, -6], periodMs: 875 });
  expect([left.leftward > 2, right.leftward < -2]).toEqual([true, true]);
  expect((await call(at(0, 0.383, 0.924))).semitones).toEqual([0, 6]);
  expect((await call(at(0, -1, 0))).semitones).toEqual([0, -12]);
});
