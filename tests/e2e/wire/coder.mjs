// The arithmetic decoder, the adaptive model, and the two ways to read through them.
import { Reader, unzigzag } from "./bits.mjs";
import { mix } from "./contexts.mjs";

const evenChance = 32768;

export const freshCounter = (check = 0) => ({ chance: evenChance, count: 0, check });

class Decoder {
  range = 2 ** 32 - 1;
  value = 0;

  constructor(frame) {
    this.frame = frame;
    this.shiftIn(0, 32);
  }

  shiftIn(first, end) {
    for (let ahead = first; ahead < end; ++ahead) this.value = 2 * this.value + this.frame.peek(ahead);
  }

  decode(chance) {
    const split = Math.floor((this.range * chance) / 65536);
    const bit = this.value < split;
    if (!bit) this.value -= split;
    this.range = bit ? split : this.range - split;
    for (; this.range < 2 ** 24; this.range *= 256) {
      this.shiftIn(32, 40);
      this.frame.skip(8);
    }
    return bit;
  }

  decodeWith(counter) {
    const bit = this.decode(Math.min(Math.max(counter.chance, 16), 65520));
    counter.chance += (((bit ? 65535 : 0) - counter.chance) * Math.floor(32768 / (counter.count + 2))) >> 15;
    counter.count = Math.min(counter.count + 1, 255);
    return bit;
  }

  finish() {
    this.frame.skip(Math.clz32(this.range) + 2);
  }
}

export class Model {
  counters = Array.from({ length: 4096 }, () => freshCounter());

  select(context) {
    Object.assign(this, { context, length: 0, history: 0 });
  }

  decode(decoder) {
    const bit = decoder.decodeWith(this.nextCounter());
    this.history = (this.history << 1) | bit;
    this.length = Math.min(this.length + 1, 31);
    return bit;
  }

  nextCounter() {
    const hash = mix(this.context, 256 * (this.length <= 7 ? this.history : this.history & 3) + this.length);
    const [check, place] = [hash >>> 24, hash % 4096];
    const [first, second] = [this.counters[place], this.counters[place ^ 1]];
    if (first.check === check) return first;
    if (second.check === check) return second;
    return Object.assign(second.count < first.count ? second : first, freshCounter(check));
  }
}

/** The ordinary primitives, with each bit decoded by the model. */
export class CompressedReader extends Reader {
  constructor(frame, model) {
    super();
    this.decoder = new Decoder(frame);
    this.model = model;
  }

  under(context) {
    this.model.select(context);
    return super.under(context);
  }

  flag = () => this.model.decode(this.decoder);
  finish = () => this.decoder.finish();
}

/** The primitives of the entities part. */
export class SymbolReader {
  constructor(frame, model) {
    this.decoder = new Decoder(frame);
    this.model = model;
  }

  bit(context) {
    this.model.select(context);
    return this.model.decode(this.decoder);
  }

  raw(count) {
    let value = 0n;
    for (let left = count; left > 0; --left) value = 2n * value + BigInt(this.decoder.decode(evenChance));
    return value;
  }

  uint(context) {
    let width = 0;
    this.model.select(context);
    while (width < 40 && this.model.decode(this.decoder)) ++width;
    if (width < 2) return width;
    const modelled = width > 8 ? 1 : Math.min(width - 1, 4);
    let value = 1;
    this.model.select(mix(context, width));
    for (let left = modelled; left > 0; --left) value = 2 * value + this.model.decode(this.decoder);
    const rest = width - 1 - modelled;
    return value * 2 ** rest + Number(this.raw(rest));
  }

  int = (context) => Number(unzigzag(BigInt(this.uint(context)))) | 0;
  pair = (context) => [this.int(context), this.int(context)];
  counted = (counter) => this.decoder.decodeWith(counter);
  finish = () => this.decoder.finish();
}
