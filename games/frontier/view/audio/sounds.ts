// The presenter that makes sounds. The listener is at the cursor, facing north.
import { type Contact, type Ear, type EarSources, type Offset, rangeOf, type Sound } from "@myriad/web/audio";
import type { Actor, Spot } from "@myriad/web/map";
import type { Presenter } from "@myriad/web/shell";
import type { GameEvent } from "../state/events";
import type { View } from "../state/view";
import { cueOf } from "./art_cues";

const scale = { near: 2, far: 40 };
const mostSoundsPerTick = 2;

/** By what they mean, which is how the settings list them. */
export const sounds = {
  "Radar: enemy unit": [{ wave: "sawtooth", hertz: 620, toHertz: 740, ms: 80 }],
  "Radar: enemy building": [{ wave: "sawtooth", hertz: 155, ms: 95 }],
  "Radar: friendly unit": [{ wave: "triangle", hertz: 523, ms: 60 }],
  "Radar: friendly building": [{ wave: "triangle", hertz: 196, ms: 95 }],
  "Radar: deposit": [{ wave: "noise", hertz: 1400, ms: 70 }],
  "Radar: place or item": [{ wave: "triangle", hertz: 1320, toHertz: 1760, ms: 95 }],
  Blow: [
    { wave: "noise", hertz: 2600, ms: 60, gain: 0.7 },
    { wave: "square", hertz: 1150, toHertz: 900, ms: 40, gain: 0.12 },
  ],
  Shot: [{ wave: "noise", hertz: 5000, toHertz: 1500, ms: 150, gain: 0.6 }],
  Spell: [{ wave: "triangle", hertz: 300, toHertz: 1200, ms: 300, gain: 0.5 }],
  Work: [{ wave: "noise", hertz: 500, ms: 35, gain: 0.5 }],
  "A friend falls": [{ wave: "triangle", hertz: 330, toHertz: 110, ms: 300 }],
  "An enemy falls": [{ wave: "sawtooth", hertz: 220, toHertz: 90, ms: 180, gain: 0.4 }],
  "A building falls": [{ wave: "noise", hertz: 400, toHertz: 60, ms: 900 }],
  Order: [{ wave: "triangle", hertz: 660, toHertz: 780, ms: 60, gain: 0.5 }],
  "Good news": [
    { wave: "sine", hertz: 784, ms: 90, gain: 0.5 },
    { wave: "sine", hertz: 1047, ms: 160, afterMs: 90, gain: 0.5 },
  ],
  Alarm: [
    { wave: "sawtooth", hertz: 294, ms: 160, gain: 0.5 },
    { wave: "sawtooth", hertz: 415, ms: 280, afterMs: 170, gain: 0.5 },
  ],
} satisfies Record<string, Sound>;

function offsetOf({ cursor, heightmap }: View, { x, y }: Spot): Offset {
  const from = cursor.spot;
  return { right: x - from.x, up: heightmap.at(x, y) - heightmap.at(from.x, from.y), forward: from.y - y };
}

function contactOf(view: View, thing: Actor): Contact | [] {
  const { catalogue } = view.realm;
  const { kind } = thing.latest;
  const contact = (name: keyof typeof sounds, rank: number) => ({
    offset: offsetOf(view, thing),
    sound: view.realm.art.soundOf("radar", kind) ?? sounds[name],
    rank,
  });
  const hostile = view.realm.isFoe(thing.latest);
  if (catalogue.spell(kind)) return [];
  if (catalogue.unit(kind)) return hostile ? contact("Radar: enemy unit", 5) : contact("Radar: friendly unit", 2);
  if (catalogue.building(kind))
    return hostile ? contact("Radar: enemy building", 4) : contact("Radar: friendly building", 1);
  return catalogue.deposit(kind) ? contact("Radar: deposit", 0) : contact("Radar: place or item", 3);
}

export const earSourcesOf = (view: View): EarSources => ({
  scale: () => scale,
  contacts: () => view.things().flatMap((thing) => contactOf(view, thing)),
  target: () => view.target && offsetOf(view, view.target),
});

export class Sounds implements Presenter<GameEvent> {
  /** Of this tick: the nearest of each sound. */
  private readonly nearest = new Map<Sound, Offset>();

  constructor(
    private readonly ear: Pick<Ear, "play">,
    private readonly view: View,
  ) {}

  update(): void {
    const lengthOf = (sound: Sound) => sound[0].ms;
    // The longer sounds are the rarer and graver ones.
    const gravest = [...this.nearest].sort(([a], [b]) => lengthOf(b) - lengthOf(a)).slice(0, mostSoundsPerTick);
    for (const [sound, offset] of gravest) this.ear.play(sound, offset);
    this.nearest.clear();
  }

  notice(event: GameEvent): void {
    const cue = cueOf(event);
    if (cue && this.view.realm.art.soundOf(cue.event, cue.kind)) return;
    if (event.type === "ordered") this.ear.play(sounds.Order);
    if (event.type === "alerted") this.ear.play(event.urgent ? sounds.Alarm : sounds["Good news"]);
    if (event.type !== "struck" && event.type !== "died") return;
    const sound = event.type === "struck" ? this.strokeOf(event.actor) : this.fallOf(event.actor);
    if (!sound) return;
    const [offset, rival] = [offsetOf(this.view, event.actor), this.nearest.get(sound)];
    if (rangeOf(offset) <= (rival ? rangeOf(rival) : scale.far)) this.nearest.set(sound, offset);
  }

  private strokeOf({ latest: { kind, activity } }: Actor): Sound {
    const { catalogue } = this.view.realm;
    if (catalogue.spell(kind)) return sounds.Spell;
    if (activity === "gather" || activity === "build") return sounds.Work;
    return (catalogue.unit(kind) ?? catalogue.building(kind))?.shot_speed ? sounds.Shot : sounds.Blow;
  }

  private fallOf({ latest: { kind, owner } }: Actor): Sound | undefined {
    const { catalogue, teams } = this.view.realm;
    if (catalogue.building(kind)) return sounds["A building falls"];
    return catalogue.unit(kind) && sounds[teams.isFriend(owner) ? "A friend falls" : "An enemy falls"];
  }
}
