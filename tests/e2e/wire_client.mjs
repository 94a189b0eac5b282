// A streamed client of the binary protocol that follows docs/authors/wire.md and uses nothing of the engine, to keep that
// page true. Integers are BigInts, and positions are in 256ths of a tile.
import assert from "node:assert/strict";

const widthOf = (value) => (value === 0n ? 0 : value.toString(2).length);
const unzigzag = (value) => (value & 1n ? -(value + 1n) / 2n : value / 2n);
const zigzag = (value) => (value < 0n ? -2n * value - 1n : 2n * value);
const freshSlots = () => Array(16).fill(0n);

class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  flag() {
    assert.ok(this.at < 8 * this.bytes.length, "the frame is cut short");
    return ((this.bytes[this.at >> 3] >> (this.at++ & 7)) & 1) === 1;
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
  clear = () => assert.ok(!this.flag(), "this is not a streamed tick");

  each(read) {
    while (this.flag()) read();
  }

  finish() {
    assert.ok(8 * this.bytes.length - this.at < 8, "the frame has bytes left over");
    assert.equal(this.bits(8 * this.bytes.length - this.at), 0n);
  }
}

function rangeOf(type) {
  const range = { boolean: [0, 1], choice: [0, type.choices?.length - 1] }[type.form] ?? type.range;
  return range ? { least: BigInt(range[0]), width: widthOf(BigInt(range[1]) - BigInt(range[0])) } : { width: 64 };
}

/** From JSON's form of a value. Without one, it is the type's blank. */
function fromJson(type, json) {
  const { form, fields } = type;
  if (form === "record")
    return Object.fromEntries(fields.map((it) => [it.name, fromJson(it.type, json?.[it.name] ?? it.default)]));
  if (form === "list") return (json ?? []).map((item) => fromJson(type.element, item));
  if (form === "position" || form === "offset") return (json ?? [0, 0]).map((part) => BigInt(Math.round(part * 0.256)));
  if (form === "choice") return json ?? type.choices[0];
  return form === "text" ? (json ?? "") : form === "boolean" ? (json ?? false) : BigInt(json ?? 0);
}

function readId(from, slots, handles) {
  const form = from.bits(2);
  if (form === 0n) return from.number(4);
  const [old] = slots.splice(form === 1n ? from.count() : 15, 1);
  if (form === 1n) slots.unshift(BigInt.asUintN(64, old + from.signed(2)));
  else slots.unshift(form === 2n ? (handles[from.count(8)]?.id ?? 0n) : from.bits(64));
  return slots[0];
}

function readValue(from, type, base = fromJson(type), slots = freshSlots()) {
  const { form, fields } = type;
  if (form === "id") return readId(from, slots);
  if (form === "text") return from.text();
  if (form === "position" || form === "offset") {
    const origin = from.flag() ? base : [0n, 0n];
    const shift = from.flag() ? 7n : 0n;
    const width = from.count(3);
    return origin.map((part) => ((part >> shift) + unzigzag(from.bits(width))) << shift);
  }
  if (form === "list") {
    const items = [];
    for (let left = from.count(1); left > 0; --left) items.push(readValue(from, type.element, items.at(-1), slots));
    return items;
  }
  if (form === "record") {
    const record = { ...base };
    let present = true;
    for (const [nth, { name, type: inner }] of fields.entries()) {
      if (fields.length > 8 && nth % 8 === 0) present = from.flag();
      if (!present || !from.flag()) continue;
      record[name] = inner.form === "boolean" ? !base[name] : readValue(from, inner, base[name], slots);
    }
    return record;
  }
  const { least, width } = rangeOf(type);
  const number = width <= 20 ? least + from.bits(width) : type.signed ? from.signed(6) : from.number(6);
  return form === "choice" ? type.choices[number] : form === "boolean" ? number === 1n : number;
}

/** Enough for requests whose fields are texts, ids, wide integers, positions and lists of those. */
function requestFrame(place, id, type, request) {
  const out = [];
  const bits = (value, count) => {
    for (let bit = 0n; bit < count; ++bit) out.push(Number((BigInt(value) >> bit) & 1n));
  };
  const number = (value, order) => {
    const zeros = Math.max(widthOf(BigInt(value)) - order, 0);
    bits(1n << BigInt(zeros), zeros + 1);
    bits(value, zeros === 0 ? order : order + zeros - 1);
  };
  const write = ({ form, element }, value) => {
    if (form === "integer") return number(value, 6);
    if (form === "id") return bits((value << 2n) | 3n, 66);
    if (form === "position") {
      bits(0, 2);
      number(32, 3);
      for (const part of value) bits(zigzag(part), 32);
    } else if (form === "text") {
      number(Buffer.byteLength(value), 3);
      for (const byte of Buffer.from(value)) bits(byte, 8);
    } else {
      number(value.length, 1);
      for (const item of value) write(element, item);
    }
  };
  number(place, 2);
  number(id, 4);
  for (const [nth, field] of type.fields.entries()) {
    if (type.fields.length > 8 && nth % 8 === 0) bits(1, 1);
    bits(field.name in request, 1);
    if (field.name in request) write(field.type, request[field.name]);
  }
  const bytes = Buffer.alloc(Math.ceil(out.length / 8));
  for (const [at, bit] of out.entries()) bytes[at >> 3] |= bit << (at & 7);
  return bytes;
}

export class WireClient {
  replies = [];
  deaths = 0;
  lastId = 0;

  constructor(schema) {
    this.schema = schema;
  }

  request(name, fields) {
    const place = this.schema.requests.findIndex((type) => type.name === name);
    return requestFrame(place, ++this.lastId, this.schema.requests[place], fields);
  }

  entities() {
    return this.handles.filter(Boolean).map(({ id, x, y, traits, state }) => {
      return { id, at: [x * 8n, y * 8n], health: traits[0], kind: this.names[traits[6]], owner: traits[7], state };
    });
  }

  receive(bytes) {
    const from = new Reader(bytes);
    [this.readTick, this.readReply, this.readOpening][from.count()].call(this, from);
    from.finish();
  }

  readReply(from) {
    const type = this.schema.replies[from.count(2)];
    this.replies.push({ reply_to: from.count(4), ...readValue(from, type), type: type.name });
  }

  readOpening(from) {
    Object.assign(this, { game: from.text(), tick: from.count(16), seed: from.bits(64) });
    Object.assign(this, { seats: readValue(from, this.schema.seats), settings: readValue(from, this.schema.settings) });
    Object.assign(this, { width: from.count(8), height: from.count(8), generated: from.flag(), land: from.bits(64) });
    Object.assign(this, { names: [""], handles: [], freed: [], tiles: new Map() });
  }

  readTick(from) {
    const messages = this.schema.replies.slice(this.schema.first_message);
    ++this.tick;
    from.clear();
    from.each(() => [readValue(from, messages[from.bits(widthOf(BigInt(messages.length - 1)))]), from.number()]);
    from.clear();
    from.clear();
    if (from.flag()) {
      from.each(() => [from.number(4), readValue(from, this.schema.record)]);
      from.clear();
    }
    from.flag();
    if (!from.flag()) return;
    from.each(() => this.names.push(from.text()));
    from.each(() => this.readGround(from));
    const left = this.readChanges(from);
    this.readEntries(from);
    const bases = [];
    from.each(() => {
      const [entity, kind] = [this.handles[from.count(8)], from.count()];
      entity.state = bases[kind] = readValue(from, this.schema.kinds[kind], bases[kind]);
    });
    if (from.flag()) from.bits(16);
    for (const handle of left) this.handles[handle] = undefined;
    this.freed.push(...left);
  }

  readGround(from) {
    from.clear();
    const chunk = `${from.signed(1)},${from.signed(1)}`;
    if (!from.flag()) return this.tiles.delete(chunk);
    const tiles = this.tiles.get(chunk) ?? [];
    let [place, tile] = [0, 0n];
    from.each(() => {
      place += from.count();
      if (from.flag()) tile = from.bits(9);
      tiles[place++] = tile;
    });
    this.tiles.set(chunk, tiles);
  }

  readChanges(from) {
    const left = [];
    const [count, order] = [from.count(), from.count()];
    for (let nth = 0, handle = 0; nth < count; ++nth, ++handle) {
      handle += from.count(order);
      if (from.flag()) {
        this.handles[handle] = this.readChange(from, this.handles[handle]);
      } else {
        left.push(handle);
        if (from.flag()) ++this.deaths;
      }
    }
    return left;
  }

  readEntries(from) {
    const slots = freshSlots();
    let last = { x: 0n, y: 0n, target: 0n, traits: Array(17).fill(0n) };
    from.each(() => {
      last = this.readChange(from, { ...last, id: readId(from, slots) });
      this.handles[this.freed.pop() ?? this.handles.length] = { ...last };
    });
  }

  readChange(from, before) {
    const entity = { ...before, traits: [...before.traits] };
    if (from.flag()) {
      entity.late = from.count();
      entity.x += from.signed(4);
      entity.y += from.signed(4);
    }
    if (!from.flag()) return entity;
    entity.striking = from.flag();
    if (from.flag()) entity.target = readId(from, freshSlots(), this.handles);
    let trait = 0;
    from.each(() => {
      trait += from.count();
      entity.traits[trait++] += from.signed(4);
    });
    return entity;
  }
}
