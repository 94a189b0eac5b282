// Values of the schema's types. Integers and ids are BigInts, and positions are in 256ths of a tile.
import assert from "node:assert/strict";
import { unzigzag, widthOf, zigzag } from "./bits.mjs";
import { mix } from "./contexts.mjs";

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
  if (form === "position" || form === "offset") return (json ?? [0, 0]).map((part) => Math.round(part * 0.256));
  if (form === "choice") return json ?? type.choices[0];
  return form === "text" ? (json ?? "") : form === "boolean" ? (json ?? false) : BigInt(json ?? 0);
}

function readId(from, cache) {
  const form = from.bits(2);
  assert.notEqual(form, 2n, "only predicted replication names an id");
  if (form === 0n) return from.number(4);
  const [old] = cache.splice(form === 1n ? from.count() : 15, 1);
  cache.unshift(form === 1n ? BigInt.asUintN(64, old + from.signed(2)) : from.bits(64));
  return cache[0];
}

function readPoint(from, base) {
  const { context } = from;
  const origin = from.flag() ? base : [0, 0];
  const shift = from.flag() ? 7 : 0;
  const width = from.count(3);
  return origin.map((part, axis) => {
    const distance = unzigzag(from.under(mix(context, 2 * width + axis)).bits(width));
    return ((part >> shift) + Number(distance)) << shift;
  });
}

function readList(from, { element }, cache) {
  const { context } = from;
  const items = [];
  for (const count = from.count(1); items.length < count; )
    items.push(readValue(from.under(mix(context, Math.min(items.length, 2))), element, items.at(-1), cache));
  return items;
}

function readRecord(from, { fields }, base, cache) {
  const { context } = from;
  const under = (part) => from.under(mix(context, part));
  const record = { ...base };
  let present = true;
  for (const [nth, { name, type }] of fields.entries()) {
    if (fields.length > 8 && nth % 8 === 0) present = under(3 * nth).flag();
    if (!present || !under(3 * nth + 1).flag()) continue;
    record[name] = type.form === "boolean" ? !base[name] : readValue(under(3 * nth + 2), type, base[name], cache);
  }
  return record;
}

export function readValue(from, type, base = fromJson(type), cache = Array(16).fill(0n)) {
  const { form } = type;
  if (form === "id") return readId(from, cache);
  if (form === "text") return from.text();
  if (form === "position" || form === "offset") return readPoint(from, base);
  if (form === "list") return readList(from, type, cache);
  if (form === "record") return readRecord(from, type, base, cache);
  const { least, width } = rangeOf(type);
  const number = width <= 20 ? least + from.bits(width) : type.signed ? from.signed(6) : from.number(6);
  return form === "choice" ? type.choices[number] : form === "boolean" ? number === 1n : number;
}

/** Enough for requests whose fields are booleans, texts, ids, wide unsigned integers, positions and lists. */
export function writeValue(out, { form, element, fields }, value) {
  if (form === "integer") return out.number(value, 6);
  if (form === "id") return out.bits((value << 2n) | 3n, 66);
  if (form === "text") return out.text(value);
  if (form === "position") {
    out.bits(0, 2);
    out.number(32, 3);
    for (const part of value) out.bits(zigzag(BigInt(part)), 32);
  } else if (form === "list") {
    out.number(value.length, 1);
    for (const item of value) writeValue(out, element, item);
  } else {
    for (const [nth, { name, type, default: usual }] of fields.entries()) {
      if (fields.length > 8 && nth % 8 === 0) out.bits(1, 1);
      const differs = name in value && value[name] !== usual;
      out.bits(differs, 1);
      if (differs && type.form !== "boolean") writeValue(out, type, value[name]);
    }
  }
}
