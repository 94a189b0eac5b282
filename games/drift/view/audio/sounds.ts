// Every sound of the game.
import type { Sound } from "@myriad/web/audio";
import type { ContactType } from "../state/world";

const chime = (...pitches: number[]): Sound =>
  pitches.map((hertz, nth) => ({ wave: "sine", hertz, ms: 160, afterMs: 110 * nth }));

export const effects = {
  shot: [{ wave: "sawtooth", hertz: 1100, toHertz: 220, ms: 90, gain: 0.3 }],
  hit: [{ wave: "noise", hertz: 2400, ms: 60 }],
  hurt: [
    { wave: "square", hertz: 110, toHertz: 60, ms: 180, gain: 0.6 },
    { wave: "noise", hertz: 600, ms: 140 },
  ],
  destroyed: [
    { wave: "noise", hertz: 700, toHertz: 60, ms: 900 },
    { wave: "sine", hertz: 90, toHertz: 35, ms: 700 },
  ],
  mining: [{ wave: "triangle", hertz: 190, toHertz: 230, ms: 260, gain: 0.4 }],
  docked: chime(392, 523, 784),
  paid: chime(1319, 1760),
} satisfies Record<string, Sound>;

/** What the radar hears, and what wins in a crowded sector. */
export const echoes: Record<Exclude<ContactType, "bolt">, { sound: Sound; rank: number }> = {
  hostile: { sound: [{ wave: "sawtooth", hertz: 330, toHertz: 440, ms: 90, gain: 0.7 }], rank: 5 },
  station: { sound: chime(523, 523), rank: 4 },
  crate: { sound: [{ wave: "sine", hertz: 1568, ms: 50 }], rank: 3 },
  own: { sound: [{ wave: "sine", hertz: 784, ms: 80 }], rank: 2 },
  neutral: { sound: [{ wave: "triangle", hertz: 587, toHertz: 494, ms: 80 }], rank: 1 },
  rock: { sound: [{ wave: "noise", hertz: 400, ms: 50 }], rank: 0 },
};

export const legend: Record<string, Sound> = {
  "A hostile": echoes.hostile.sound,
  "A station": echoes.station.sound,
  "Your own ship": echoes.own.sound,
  "A neutral ship": echoes.neutral.sound,
  "A rock": echoes.rock.sound,
  "A crate": echoes.crate.sound,
  "A shot": effects.shot,
  "A hit": effects.hit,
  "You are hit": effects.hurt,
  "An explosion": effects.destroyed,
  "Your mining laser": effects.mining,
  Docked: effects.docked,
  "A bounty": effects.paid,
};
