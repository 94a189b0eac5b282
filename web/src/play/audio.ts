// The presenter that lets any game on a map be played by ear: a radar tone for each kind, an indicator on the target,
// the manifest's sounds, and word of what changes.
import { Ear } from "../audio/ear";
import type { Sound } from "../audio/mixer";
import { offsetOnMap, SoundBatch } from "../audio/sound_batch";
import type { Actor } from "../map/actors";
import { distance } from "../map/grid";
import { stepsPerTile } from "../net/messages";
import type { Presenter } from "../shell/presenter";
import { sentences, spaced } from "../ui/text";
import { type Descriptions, numberOf } from "./descriptions";
import type { Cue, Scene } from "./scene";

const pentatonic = [262, 294, 330, 392, 440, 523, 587, 659, 784, 880];
const besideTiles = 1;
const plainSounds: Record<string, Sound> = {
  strike: [{ wave: "noise", hertz: 2600, ms: 60, gain: 0.6 }],
  die: [{ wave: "triangle", hertz: 330, toHertz: 110, ms: 250, gain: 0.6 }],
};

export class AudioPresenter implements Presenter<Cue> {
  readonly ear: Ear;
  /** The radar's sound for each sort of thing met so far, by what it means. */
  readonly legend: Record<string, Sound> = {};
  private readonly soundBatch: SoundBatch;
  private before: { me?: Actor; target?: Actor; beside?: boolean; figures?: string[]; kinds?: Set<string> } = {};

  constructor(
    private readonly scene: Scene,
    private readonly descriptions: Descriptions,
  ) {
    this.ear = new Ear({
      scale: () => ({ near: 1, far: (1.5 * (scene.status?.sightSteps ?? stepsPerTile)) / stepsPerTile }),
      contacts: () => scene.others().map((actor) => this.contactOf(actor)),
      target: () => scene.target && offsetOnMap(scene.here, scene.target),
    });
    this.soundBatch = new SoundBatch(this.ear);
  }

  notice({ event, actor }: Cue): void {
    const { scene, ear } = this;
    const sound = scene.art.soundOf(event, actor?.latest.kind) ?? (actor && plainSounds[event]);
    if (sound) this.soundBatch.add(sound, scene.here, actor);
    if (!actor || actor !== scene.me) return;
    if (event === "hurt")
      ear.report({ topic: "hurt", rank: "urgent", text: () => `Hurt: health ${actor.latest.health}.` });
    if (event === "die") ear.report({ topic: "death", rank: "urgent", text: "You have died." });
  }

  update(): void {
    const { scene, descriptions, before, ear } = this;
    const { me, target } = scene;
    this.soundBatch.flush();
    const others = scene.others();
    const kinds = new Set<string>();
    for (const actor of others) {
      const { kind } = actor.latest;
      if (!kinds.has(kind) && before.kinds && !before.kinds.has(kind)) {
        const text = () => `In sight: ${descriptions.titleOf(actor)}, ${descriptions.wayTo(actor)}.`;
        ear.report({ topic: `sight ${kind}`, rank: "detail", text, quietMs: 15_000 });
      }
      kinds.add(kind);
    }
    // Health is told when it falls.
    const figures = me && descriptions.figuresOf(me).slice(me.latest.mostHealth > 0 ? 1 : 0);
    for (const [nth, figure] of figures?.entries() ?? []) {
      if (me === before.me && figure !== before.figures?.[nth])
        ear.report({ topic: `figure ${nth}`, rank: "detail", text: sentences(figure) });
    }
    const beside = target && distance(target.latest, scene.here) < target.latest.radius + besideTiles;
    if (target && beside && target === before.target && !before.beside)
      ear.report({ topic: "target", rank: "news", text: sentences(`at ${descriptions.titleOf(target)}`) });
    if (before.target && !scene.tracker.actors.has(before.target.latest.id) && !target)
      ear.report({ topic: "target", rank: "news", text: "The target is gone." });
    this.before = { me, target, beside, figures, kinds };
  }

  clear(): void {
    this.before = {};
    this.ear.clear();
  }

  private contactOf(actor: Actor) {
    const { scene } = this;
    const { kind, owner } = actor.latest;
    const strange = scene.teams.isStranger(owner);
    const meaning = `Radar: ${strange ? "another's " : ""}${spaced(kind)}`;
    const hertz = pentatonic[numberOf(kind) % pentatonic.length];
    this.legend[meaning] ??= [{ wave: strange ? "sawtooth" : "triangle", hertz, ms: 80 }];
    this.legend[meaning] = scene.art.soundOf("radar", kind) ?? this.legend[meaning];
    return { offset: offsetOnMap(scene.here, actor), sound: this.legend[meaning], rank: Number(strange) };
  }
}
