// Runs in the page: plays the SDK's sounds into an offline context, and returns what each ear gets.
import { Indicator } from "../../src/audio/indicator";
import { Mixer, type Sound } from "../../src/audio/mixer";
import type { Offset } from "../../src/audio/offset";
import { sweep } from "../../src/audio/radar";

const scale = { near: 1, far: 100 };
const beatMs = 25;

/**
 * Chromium can deadlock if an offline render starts while it is loading its HRTF data. A live context shares that data,
 * and its panner is silent until the data is there.
 */
async function loadHrtf() {
  const context = new AudioContext({ sampleRate: 48_000 });
  const [tone, analyser] = [new OscillatorNode(context), new AnalyserNode(context)];
  tone.connect(new PannerNode(context, { panningModel: "HRTF" })).connect(analyser);
  tone.start();
  const heard = new Float32Array(analyser.fftSize);
  while (!heard.some(Boolean)) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    analyser.getFloatTimeDomainData(heard);
  }
  return context;
}

async function render(ms: number, atBeat: (mixer: Mixer, now: number) => void) {
  const live = await loadHrtf();
  const context = new OfflineAudioContext(2, ms * 48, 48_000);
  const mixer = new Mixer(context);
  // Everything is scheduled beforehand, on a clock of our own, so that rendering need never be suspended.
  for (let now = 0; now < ms - 200; now += beatMs) {
    // The limiter takes a moment to settle.
    Object.defineProperty(context, "currentTime", { value: (now + 150) / 1000, configurable: true });
    atBeat(mixer, now);
  }
  const rendered = await context.startRendering();
  await live.close();
  return [0, 1].map((ear) => Array.from(rendered.getChannelData(ear).slice(150 * 48), (sample) => +sample.toFixed(4)));
}

export function effect(from: Offset) {
  const sound: Sound = [{ wave: "noise", hertz: 1200, ms: 100 }];
  return render(400, (mixer, now) => now === 0 && mixer.play("effects", sound, { from }));
}

export function radar(...offsets: Offset[]) {
  const sound: Sound = [{ wave: "triangle", hertz: 880, ms: 60 }];
  const contacts = offsets.map((offset) => ({ offset, sound, rank: 0 }));
  return render(2600, (mixer, now) => now === 0 && sweep(mixer, contacts, scale));
}

export function indicator(target: Offset) {
  const instrument = new Indicator();
  return render(1800, (mixer, now) => instrument.advance(mixer, target, scale, now));
}
