// The primitives of a bit stream, lowest bit first.
import assert from "node:assert/strict";

export const widthOf = (value) => (value ? value.toString(2).length : 0);
export const unzigzag = (value) => (value & 1n ? -(value + 1n) / 2n : value / 2n);
export const zigzag = (value) => (value < 0n ? -2n * value - 1n : 2n * value);

/** Builds the other primitives on a subclass's `flag`. Only a compressed stream makes use of contexts. */
export class Reader {
  context = 0;

  under(context) {
    this.context = context;
    return this;
  }

  bits(count) {
    let value = 0n;
    for (let bit = 0n; bit < count; ++bit) if (this.flag()) value |= 1n << bit;
    return value;
  }

  number(order = 0) {
    let zeros = 0;
    while (!this.flag()) ++zeros;
    return zeros === 0 ? this.bits(order) : (1n << BigInt(order + zeros - 1)) + this.bits(order + zeros - 1);
  }

  count = (order) => Number(this.number(order));
  signed = (order) => unzigzag(this.number(order));
  text = () => Buffer.from(Array.from({ length: this.count(3) }, () => Number(this.bits(8)))).toString();
}

export class FrameReader extends Reader {
  at = 0;

  constructor(bytes) {
    super();
    this.bytes = bytes;
  }

  /** Bits past the end are zero. */
  peek(ahead) {
    const at = this.at + ahead;
    return ((this.bytes[at >> 3] ?? 0) >> (at & 7)) & 1;
  }

  skip(count) {
    this.at += count;
    assert.ok(this.at <= 8 * this.bytes.length, "the frame is cut short");
  }

  flag() {
    this.skip(1);
    return this.peek(-1) === 1;
  }

  finish() {
    assert.ok(8 * this.bytes.length - this.at < 8, "the frame has bytes left over");
    assert.equal(this.bits(8 * this.bytes.length - this.at), 0n);
  }
}

export class FrameWriter {
  written = [];

  bits(value, count) {
    for (let bit = 0n; bit < count; ++bit) this.written.push(Number((BigInt(value) >> bit) & 1n));
  }

  number(value, order) {
    const zeros = Math.max(widthOf(value) - order, 0);
    this.bits(1n << BigInt(zeros), zeros + 1);
    this.bits(value, zeros === 0 ? order : order + zeros - 1);
  }

  text(value) {
    this.number(Buffer.byteLength(value), 3);
    for (const byte of Buffer.from(value)) this.bits(byte, 8);
  }

  finish() {
    const bytes = Buffer.alloc(Math.ceil(this.written.length / 8));
    for (const [at, bit] of this.written.entries()) bytes[at >> 3] |= bit << (at & 7);
    return bytes;
  }
}
