// A streamed client of the binary protocol that follows docs/authors/wire.md and uses nothing of the engine, to keep that
// page true. Ids and the integers in records are BigInts, and positions are in 256ths of a tile.
import assert from "node:assert/strict";
import { FrameReader, FrameWriter, widthOf } from "./wire/bits.mjs";
import { CompressedReader, Model, SymbolReader } from "./wire/coder.mjs";
import { about, mix } from "./wire/contexts.mjs";
import { EntityReader } from "./wire/entities.mjs";
import { Table } from "./wire/table.mjs";
import { Terrain } from "./wire/terrain.mjs";
import { readValue, writeValue } from "./wire/values.mjs";

export class WireClient {
  replies = [];
  deaths = 0;
  checksumsVerified = 0;
  lastId = 0;

  constructor(schema) {
    this.schema = schema;
  }

  request(name, fields) {
    const place = this.schema.requests.findIndex((type) => type.name === name);
    const out = new FrameWriter();
    out.number(place, 2);
    out.number(++this.lastId, 4);
    writeValue(out, this.schema.requests[place], fields);
    return out.finish();
  }

  entities() {
    return this.table.shown().map(({ id, track, attributes: { health, kind, owner }, state }) => {
      return { id, at: track.at, health, kind: this.names[kind], owner, state };
    });
  }

  receive(bytes) {
    const frame = new FrameReader(bytes);
    [this.readTick, this.readReply, this.readOpening][frame.count()].call(this, frame);
    frame.finish();
  }

  readReply(from) {
    const type = this.schema.replies[from.count(2)];
    this.replies.push({ reply_to: from.count(4), ...readValue(from, type), type: type.name });
  }

  readOpening(from) {
    Object.assign(this, { game: from.text(), tick: from.count(16), viewer: from.count(), seed: from.bits(64) });
    Object.assign(this, { seats: readValue(from, this.schema.seats), settings: readValue(from, this.schema.settings) });
    Object.assign(this, { width: from.count(8), height: from.count(8), generated: from.flag(), land: from.bits(64) });
    Object.assign(this, { model: new Model(), terrain: new Terrain(), table: new Table() });
    Object.assign(this, { records: new Map(), names: [""], firstStates: [] });
    this.entityReader = new EntityReader(this.table, this.viewer);
  }

  readTick(frame) {
    assert.ok(frame.flag(), "this is not a streamed tick");
    for (let idle = frame.count(); idle >= 0; --idle) {
      ++this.tick;
      this.table.advance();
    }
    if (frame.flag()) this.readWorld(new CompressedReader(frame, this.model));
    if (!frame.flag()) return;
    const { entered, restyled, checked } = this.entityReader.read(new SymbolReader(frame, this.model));
    this.deaths += this.table.dead.length;
    if (checked) ++this.checksumsVerified;
    if (frame.flag()) this.readDetails(new CompressedReader(frame, this.model), [...entered, ...restyled]);
  }

  readWorld(from) {
    if (from.under(about.settings()).flag()) this.settings = readValue(from, this.schema.settings);
    while (from.under(about.records()).flag()) this.records.set(from.count(4), readValue(from, this.schema.record));
    assert.ok(!from.under(about.hasOwnEntities()).flag(), "the server expects this client to predict");
    this.terrain.read(from);
    from.finish();
  }

  readDetails(from, entities) {
    const { kinds } = this.schema;
    while (from.under(about.names()).flag()) this.names.push(from.text());
    for (const entity of entities.filter(({ shown, attributes }) => shown && attributes.owner === this.viewer)) {
      const context = about.ownStates(entity.state ? 1 + entity.attributes.activity : 0);
      if (!from.under(context).flag()) continue;
      const kind = Number(from.bits(widthOf(kinds.length - 1)));
      const base = entity.stateKind === kind ? entity.state : this.firstStates[kind];
      const state = readValue(from.under(mix(context, kind)), kinds[kind], base);
      if (!entity.state) this.firstStates[kind] = state;
      Object.assign(entity, { state, stateKind: kind });
    }
    from.finish();
  }
}
