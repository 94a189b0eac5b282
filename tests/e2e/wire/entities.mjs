// The entities part of a tick. Reading it applies it to the table.
import assert from "node:assert/strict";
import { widthOf } from "./bits.mjs";
import { freshCounter } from "./coder.mjs";
import { about, level, mix } from "./contexts.mjs";
import { attributeNames } from "./table.mjs";
import { distanceSquared, grainOf, jumpToward, nudge, plus, scaled, steer, stop } from "./track.mjs";

const zeroAttributes = () => Object.fromEntries(attributeNames.map((name) => [name, 0]));
const aimOf = (entity) => (entity.hasTarget ? 2 : entity.lostTarget ? 1 : 0);
const dangerOf = ({ hits, shots }) => (hits ? 3 : shots & 2 ? 2 : shots & 5 ? 1 : 0);

function entryOf(map, key, create) {
  if (!map.has(key)) map.set(key, create());
  return map.get(key);
}

export class EntityReader {
  counters = new Map();
  kinds = new Map();
  owners = new Map();
  lastOwner = 0;
  lastEntry = [0, 0];
  precision = 1;
  resumeAt = 0;

  constructor(table, viewer) {
    Object.assign(this, { table, viewer });
  }

  /** Returns the entities that entered, those that were restyled, and whether there was a checksum. */
  read(from) {
    Object.assign(this, { from, restyled: [], snapshot: undefined });
    this.precision = from.uint(about.precision(this.precision));
    const entered = [];
    while (from.bit(about.nextEntry(level(entered.length, 1, 32)))) {
      const returns = this.table.remembered.length > 0 && from.bit(about.returns());
      entered.push(returns ? this.readReturn() : this.readNew(entered.length === 0));
    }
    while (from.bit(about.nextPace())) this.kind(from.uint(about.pace(0))).pace = from.uint(about.pace(1));
    for (let next = 0; from.bit(about.nextWake(next === 0)); ++next) {
      next += from.uint(about.wakeGap(next === 0));
      this.table.entities[next].wake();
    }
    this.readChanges();
    const checked = from.bit(about.checksum());
    if (checked) assert.equal(this.table.checksum(), from.raw(16), "the entities differ from the server's");
    from.finish();
    return { entered, restyled: this.restyled, checked };
  }

  kind(name) {
    return entryOf(this.kinds, name, () => ({ pace: 0, gap: 0, templates: [zeroAttributes(), zeroAttributes()] }));
  }

  counted(name, ...indices) {
    return this.from.counted(entryOf(this.counters, `${name} ${indices.map(Number)}`, freshCounter));
  }

  readPosition(context, near) {
    const grain = grainOf(this.precision);
    const rounded = near.map((part) => Math.sign(part) * Math.round(Math.abs(part) / grain));
    return scaled(plus(rounded, this.from.pair(context)), grain);
  }

  readAttributes(context, old) {
    const { from } = this;
    const attributes = { ...old };
    if (!from.bit(context)) return attributes;
    const ofKind = mix(context, 2 * old.kind + (old.owner === this.viewer));
    for (const [nth, name] of attributeNames.entries()) {
      const field = mix(ofKind, nth + 1);
      if (!from.bit(field)) continue;
      if (name === "activity" || name === "kind") attributes[name] = from.uint(mix(mix(context, -nth - 2), old[name]));
      else attributes[name] = (old[name] + from.int(mix(field, 0))) | 0;
    }
    return attributes;
  }

  readReturn() {
    const back = this.from.uint(about.rememberedIndex());
    const [{ id, track, attributes, handle }] = this.table.remembered.splice(-1 - back, 1);
    const at = this.readPosition(about.returningPosition(level(back, 8, 32)), track.at);
    return this.table.show(id, at, this.readAttributes(about.returningAttributes(), attributes), handle);
  }

  readNew(isFirst) {
    const { from } = this;
    if (!from.bit(about.sameOwner(isFirst))) this.lastOwner = from.uint(about.owner());
    const owner = this.lastOwner;
    if (this.owners.size === 1024) this.owners.clear();
    const last = entryOf(this.owners, owner, () => ({ id: 0n, at: this.lastEntry }));

    const isNear = from.bit(about.idForm(last.id === 0n));
    const isNext = isNear && from.bit(about.idForm(2));
    last.id = isNear ? BigInt.asUintN(64, last.id + BigInt(isNext ? 1 : from.int(about.idGap()))) : from.raw(64);
    last.at = this.readPosition(about.newPosition(isNext), last.at);
    this.lastEntry = last.at;

    const kind = from.uint(about.entryKind());
    const { templates } = this.kind(kind);
    const own = Number(owner === this.viewer);
    const attributes = this.readAttributes(about.newAttributes(), { ...templates[own], kind, owner });
    templates[own] = { ...attributes, health: Math.max(attributes.health, attributes.mostHealth) };
    return this.table.show(last.id, last.at, attributes);
  }

  readChanges() {
    const active = this.table.active();
    const passed = active.filter(({ handle }) => handle < this.resumeAt).length;
    this.resumeAt = 0;
    for (const [nth, entity] of [...active.slice(passed), ...active.slice(0, passed)].entries()) {
      if (nth % 32 === 31 && this.from.bit(about.isFull())) {
        this.resumeAt = entity.handle;
        return;
      }
      this.readChange(entity);
    }
  }

  readChange(entity) {
    const { track } = entity;
    const { gap } = this.kind(entity.attributes.kind);
    const reload = level(entity.sinceStrike, gap, gap + 1, 40);
    const motion = track.speed === 0 ? 0 : track.jitter < 64 ? 1 : 2;
    const halted =
      this.counted("event", aimOf(entity), reload, dangerOf(entity), motion) && this.readEvent(entity, reload);
    if (!entity.shown) return;
    const [age, jitter] = [level(track.age, 2, 3, 4, 6, 10), level(track.jitter, 20, 55, 95)];
    if (this.counted("keyframe", track.speed, age, halted ? 3 : aimOf(entity), jitter)) this.readKeyframe(entity);
  }

  /** Returns whether the entity has halted. */
  readEvent(entity, reload) {
    entity.quiet = 0;
    const hurt = this.counted("hurt", dangerOf(entity) || (entity.hasTarget ? 4 : 0), reload === 1);
    if (hurt) this.readHealth(entity);
    const killed = hurt && entity.attributes.health === 0;
    const retargets = this.counted("retarget", aimOf(entity), reload, killed ? 2 : hurt);
    if (retargets) entity.target = this.readTarget(entity);
    const halted = retargets && entity.hasTarget;
    if (halted) entity.track.halt();
    entity.striking = this.counted("strike", entity.hasTarget, reload, retargets);
    if (entity.striking) this.noteStrike(entity);
    const explained = hurt || retargets || entity.striking;
    const restyled = this.counted("restyle", explained, entity.attributes.owner === this.viewer);
    if (restyled) {
      entity.attributes = this.readAttributes(about.changedAttributes(), entity.attributes);
      this.restyled.push(entity);
    }
    if (this.counted("leave", killed ? 2 : explained || restyled))
      this.table.withdraw(entity, this.from.bit(about.dies(killed)));
    return halted;
  }

  readHealth({ attributes, hits, attackerKind }) {
    const { health, mostHealth: most, kind } = attributes;
    const killed = this.from.bit(about.isKilled(level(16 * health, most, 2 * most, 3 * most, 5 * most), kind));
    attributes.health = killed ? 0 : (health + this.from.int(about.health(kind, hits, attackerKind))) | 0;
  }

  readTarget(entity) {
    const { from, table } = this;
    const { kind } = entity.attributes;
    if (entity.hasTarget && !from.bit(about.hasTarget(kind))) return undefined;
    this.snapshot ??= table
      .shown()
      .map(({ handle, track, attributes }) => ({ handle, at: track.at, owner: attributes.owner }));
    if (!from.bit(about.isRanked(kind))) return Number(from.raw(widthOf(table.entities.length - 1)));
    const self = this.snapshot.find(({ handle }) => handle === entity.handle);
    const apart = ({ at }) => distanceSquared(at, self.at);
    const strangers = this.snapshot.filter(({ owner }) => owner !== self.owner);
    return strangers.sort((a, b) => apart(a) - apart(b) || a.handle - b.handle)[from.uint(about.rank(kind))].handle;
  }

  noteStrike(entity) {
    const { sinceStrike, attributes, track } = entity;
    if (sinceStrike === entity.lastGap && sinceStrike !== 255) this.kind(attributes.kind).gap = sinceStrike;
    [entity.lastGap, entity.sinceStrike] = [sinceStrike, 0];
    const struck = this.table.entities[entity.target];
    if (!struck?.shown) return;
    struck.wake();
    struck.attackerKind = attributes.kind;
    const flight = Math.min(Math.floor(Math.sqrt(distanceSquared(track.at, struck.track.at)) / 358), 13);
    if (flight === 0) struck.nextHits = Math.min(struck.nextHits + 1, 3);
    else struck.shots |= 4 << flight;
  }

  readKeyframe(entity) {
    const { from, precision } = this;
    const { track } = entity;
    const form = (nth) => this.counted("form", track.speed, level(track.age, 2, 6), entity.hasTarget, nth);
    const type = !form(0) ? nudge : form(1) ? steer : stop;
    const change = type === steer ? from.pair(about.velocity(track.speed !== 0)) : undefined;
    const isNear = type !== steer && !form(type === nudge ? 2 : 3);
    if (type === steer || (!isNear && from.bit(about.exactJump(type, precision)))) {
      const grain = grainOf(precision);
      track.apply(type, scaled(from.pair(about.exactJump(type, grain, 0)), grain), change);
    } else {
      track.direction = this.readDirection(track, type);
      track.apply(type, jumpToward(track.direction, !isNear ? 7 : type === stop ? 3 : 5, precision));
    }
    entity.quiet = 0;
  }

  readDirection({ speed, ahead, direction, age }, type) {
    const indices = [speed, (direction + 6 - ahead) % 6, type === stop ? 2 : level(age, 2)];
    let turn = 0;
    while (turn < 5 && this.counted("turn", ...indices, turn)) ++turn;
    return (ahead + turn) % 6;
  }
}
