// Everything that a game needs to be played by ear. It keeps its own time, so it works with nothing being drawn.
import { Indicator } from "./indicator";
import { LiveRegions } from "./live_regions";
import { channels, gainAt, Mixer, type Sound } from "./mixer";
import { Narrator, type Report } from "./narrator";
import { type Offset, rangeOf, remotenessOf, type Scale } from "./offset";
import { type Contact, sweep, sweepMs } from "./radar";
import { EarSettings } from "./settings";

const beatMs = 25;
const msBetweenSweeps = 1200;
/** Of the browser's voice at a rate of 1, roughly. */
const usualWordsPerMinute = 180;

/** What the instruments ask of a game, whenever they are about to sound. */
export interface EarSources {
  scale(): Scale;
  contacts(): Iterable<Contact>;
  /** With none, the indicator is silent. */
  target(): Offset | undefined;
}

export class Ear {
  readonly settings = new EarSettings();
  private readonly regions = new LiveRegions();
  private readonly narrator = new Narrator(
    (text, interrupting) => this.speak(text, interrupting),
    () => this.settings.values,
  );
  private readonly indicator = new Indicator();
  private context?: AudioContext;
  private mixer?: Mixer;
  private sweptAt = Number.NEGATIVE_INFINITY;
  private recalled = 0;

  constructor(private readonly surroundings: EarSources) {
    this.settings.watch(() => this.applySettings());
    // A browser allows sound only once the player has done something.
    for (const gesture of ["keydown", "pointerdown"]) addEventListener(gesture, () => this.wake(), { capture: true });
    setInterval(() => this.advance(performance.now()), beatMs);
  }

  /** Says it at once. For what the player asked or did. */
  answer(text: string): void {
    this.recalled = 0;
    this.narrator.answer(text, performance.now());
  }

  /** Says it when there is time, if it is still worth saying. It may be called at every tick. */
  report(report: Report): void {
    this.narrator.report(report, performance.now());
  }

  /** Says the last thing again or, with `earlier`, the one before that which was last repeated. */
  repeat(earlier = false): void {
    const { history } = this.narrator;
    this.recalled = earlier ? Math.min(this.recalled + 1, history.length - 1) : 0;
    this.speak(history.at(-1 - this.recalled) ?? "Nothing has been said.", true);
  }

  /** With no offset, it is inside the head. Beyond the scale's `far`, it is not heard. */
  play(sound: Sound, from?: Offset): void {
    const scale = this.surroundings.scale();
    if (from && !(rangeOf(from) <= scale.far)) return;
    this.mixer?.play("effects", sound, { from, gain: from ? gainAt(remotenessOf(from, scale)) : 1 });
  }

  /** One turn of the radar, unless one is under way. */
  sweep(): void {
    const [now, { mixer, surroundings }] = [performance.now(), this];
    if (!mixer || now < this.sweptAt + sweepMs) return;
    this.sweptAt = now;
    sweep(mixer, surroundings.contacts(), surroundings.scale());
  }

  /** Drops what is waiting to be said. */
  clear(): void {
    this.narrator.clear();
  }

  private advance(now: number): void {
    const { mixer, surroundings } = this;
    this.narrator.advance(now);
    if (!mixer || document.hidden || document.querySelector("dialog[open]")) return;
    const target = surroundings.target();
    if (target && Number.isFinite(rangeOf(target))) this.indicator.advance(mixer, target, surroundings.scale(), now);
    if (this.settings.values.sweeping === "on" && now > this.sweptAt + sweepMs + msBetweenSweeps) this.sweep();
  }

  private wake(): void {
    if (this.context?.state === "suspended") this.context.resume();
    if (this.context || this.settings.values.volume === 0 || !("AudioContext" in window)) return;
    this.context = new AudioContext();
    this.mixer = new Mixer(this.context);
    this.applySettings();
  }

  private applySettings(): void {
    const { values } = this.settings;
    this.regions.showCaptions(values.captions === "on");
    for (const channel of channels) this.mixer?.setVolume(channel, (values.volume * values[channel]) / 100 ** 2);
  }

  private speak(text: string, interrupting: boolean): void {
    const { voice, wordsPerMinute } = this.settings.values;
    this.regions.write(text, interrupting);
    if (voice !== "browser" || !("speechSynthesis" in window)) return;
    if (interrupting) speechSynthesis.cancel();
    const rate = wordsPerMinute / usualWordsPerMinute;
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { rate, lang: "en" }));
  }
}
