// The radar: one clockwise turn from straight ahead, in which what is near sounds as the beam passes it.
import { gainAt, type Mixer, type Sound } from "./mixer";
import { elevationOf, type Offset, rangeOf, remotenessOf, type Scale, sectorOf } from "./offset";

export const sweepMs = 2400;
const sectors = 12;
const mostEchoesPerSector = 2;
const sectorMs = sweepMs / sectors;
const click: Sound = [{ wave: "noise", hertz: 3000, ms: 15 }];

export interface Contact {
  offset: Offset;
  /** Contacts of one sort share one object. */
  sound: Sound;
  /** In a crowded sector, the higher are heard. */
  rank: number;
}

export interface Echo extends Contact {
  afterMs: number;
}

/** In each sector, the nearest of each sort, for the two sorts that rank highest. */
function echoesOf(contacts: Iterable<Contact>, { far }: Scale): Echo[] {
  const nearest = Array.from({ length: sectors }, () => new Map<Sound, Contact>());
  for (const contact of contacts) {
    if (!(rangeOf(contact.offset) <= far)) continue;
    const sector = nearest[sectorOf(contact.offset, sectors)];
    const rival = sector.get(contact.sound);
    if (!rival || rangeOf(contact.offset) < rangeOf(rival.offset)) sector.set(contact.sound, contact);
  }
  return nearest.flatMap((sector, at) =>
    [...sector.values()]
      .sort((a, b) => b.rank - a.rank)
      .slice(0, mostEchoesPerSector)
      .map((contact, nth) => ({ ...contact, afterMs: (at + (nth + 0.5) / mostEchoesPerSector) * sectorMs })),
  );
}

export function sweep(mixer: Mixer, contacts: Iterable<Contact>, scale: Scale): void {
  for (const quarter of [0, 1, 2, 3])
    mixer.play("radar", click, { afterMs: (quarter * sweepMs) / 4, gain: quarter === 0 ? 0.8 : 0.25 });
  for (const { offset, sound, afterMs } of echoesOf(contacts, scale)) {
    const [gain, semitones] = [gainAt(remotenessOf(offset, scale)), (7 * elevationOf(offset)) / 90];
    mixer.play("radar", sound, { from: offset, gain, afterMs, semitones });
  }
}
