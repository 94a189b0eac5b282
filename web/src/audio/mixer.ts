// Synthesises short sounds and places them round the listener's head. It plays into any context, live or offline.
import { type Offset, rangeOf } from "./offset";

export interface Note {
  /** A buffer is a recording, which is played as it is. */
  wave: OscillatorType | "noise" | AudioBuffer;
  /** Of noise, the middle of its band. */
  hertz: number;
  /** Where the pitch slides to. */
  toHertz?: number;
  ms: number;
  /** From the start of the sound. */
  afterMs?: number;
  /** From 0 to 1. */
  gain?: number;
}

export type Sound = readonly Note[];

export interface Playing {
  /** With none, the sound is inside the head. */
  from?: Offset;
  gain?: number;
  afterMs?: number;
  semitones?: number;
}

export const channels = ["effects", "radar", "indicator"] as const;
export type Channel = (typeof channels)[number];

/** Each has its own allowance, so that a battle cannot crowd out the instruments. */
const mostSounds: Record<Channel, number> = { effects: 8, radar: 32, indicator: 4 };
const headroom = 0.35;
const attackSeconds = 0.004;
const silence = 0.001;

export class Mixer {
  private readonly buses: Record<Channel, { volume: GainNode; endings: number[] }>;
  private readonly noise: AudioBuffer;

  constructor(private readonly context: BaseAudioContext) {
    const limiter = new DynamicsCompressorNode(context, { threshold: -6, knee: 3, ratio: 20 });
    limiter.connect(context.destination);
    const bus = () => {
      const volume = new GainNode(context, { gain: headroom });
      volume.connect(limiter);
      return { volume, endings: [] };
    };
    this.buses = { effects: bus(), radar: bus(), indicator: bus() };
    this.noise = context.createBuffer(1, context.sampleRate / 2, context.sampleRate);
    this.noise.copyToChannel(
      Float32Array.from({ length: this.noise.length }, () => 2 * Math.random() - 1),
      0,
    );
  }

  /** From 0 to 1. */
  setVolume(channel: Channel, share: number): void {
    this.buses[channel].volume.gain.value = headroom * share;
  }

  /** Does nothing if the channel is silent or full. */
  play(channel: Channel, sound: Sound, { from, gain = 1, afterMs = 0, semitones = 0 }: Playing = {}): void {
    const { context } = this;
    const bus = this.buses[channel];
    bus.endings = bus.endings.filter((ending) => ending > context.currentTime);
    if (bus.volume.gain.value === 0 || bus.endings.length >= mostSounds[channel]) return;
    const start = context.currentTime + afterMs / 1000;
    const output = from && rangeOf(from) > 0 ? this.pannerAt(from) : new GainNode(context, { gain: Math.SQRT1_2 });
    output.connect(bus.volume);
    for (const note of sound) this.voice(note, start, gain, 2 ** (semitones / 12)).connect(output);
    bus.endings.push(start + Math.max(...sound.map((note) => (note.afterMs ?? 0) + note.ms)) / 1000);
  }

  private pannerAt(from: Offset): PannerNode {
    const range = rangeOf(from);
    // Web Audio's listener faces down the negative z axis. Only the direction is given, since `gain` tells distance.
    const [positionX, positionY, positionZ] = [from.right / range, from.up / range, -from.forward / range];
    return new PannerNode(this.context, { panningModel: "HRTF", rolloffFactor: 0, positionX, positionY, positionZ });
  }

  private voice(note: Note, soundStart: number, gain: number, pitch: number): AudioNode {
    const { context } = this;
    const start = soundStart + (note.afterMs ?? 0) / 1000;
    if (typeof note.wave === "object") {
      const recording = new AudioBufferSourceNode(context, { buffer: note.wave, playbackRate: pitch });
      recording.start(start);
      return recording.connect(new GainNode(context, { gain: gain * (note.gain ?? 1) }));
    }
    const end = start + note.ms / 1000;
    const envelope = new GainNode(context, { gain: 0 });
    const peak = Math.max(gain * (note.gain ?? 1), silence);
    envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(peak, start + attackSeconds);
    envelope.gain.setValueAtTime(peak, (start + attackSeconds + end) / 2).exponentialRampToValueAtTime(silence, end);
    const tuned =
      note.wave === "noise"
        ? new BiquadFilterNode(context, { type: "bandpass" })
        : new OscillatorNode(context, { type: note.wave });
    tuned.frequency.value = note.hertz * pitch;
    tuned.frequency.setValueAtTime(note.hertz * pitch, start);
    if (note.toHertz) tuned.frequency.exponentialRampToValueAtTime(note.toHertz * pitch, end);
    const source =
      tuned instanceof OscillatorNode ? tuned : new AudioBufferSourceNode(context, { buffer: this.noise, loop: true });
    if (source !== tuned) source.connect(tuned);
    source.start(start);
    source.stop(end);
    return tuned.connect(envelope);
  }
}

/** By `remotenessOf`: the limit of hearing is 18 dB quieter than what is near. */
export const gainAt = (remoteness: number) => 8 ** -remoteness;
