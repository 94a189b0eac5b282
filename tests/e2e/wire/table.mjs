// The entities that the client has been sent, by handle. The server keeps the same table.
import { Track } from "./track.mjs";

export const attributeNames = [
  ..."health activity idle progress variant veiled kind owner radius mostHealth banner".split(" "),
  ...[0, 1, 2, 3, 4, 5].map((nth) => `detail${nth}`),
];

function scramble(value) {
  let mixed = BigInt.asUintN(64, value);
  mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
  mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
  return mixed ^ (mixed >> 31n);
}

class Entity {
  shown = true;
  active = true;
  /** A handle. */
  target = undefined;
  lostTarget = false;
  striking = false;
  quiet = 0;
  sinceStrike = 255;
  lastGap = 0;
  hits = 0;
  nextHits = 0;
  shots = 0;
  attackerKind = 0;
  /** The rules' record, for one of the viewer's own, and its index in the schema's kinds. */
  state = undefined;
  stateKind = undefined;

  constructor(handle, id, at, attributes) {
    Object.assign(this, { handle, id, track: new Track(at), attributes });
  }

  get hasTarget() {
    return this.target !== undefined;
  }

  wake() {
    this.active = true;
    this.quiet = 0;
  }

  advance(table) {
    this.track.advance();
    this.striking = false;
    this.lostTarget = this.hasTarget && !table.entities[this.target]?.shown;
    if (this.lostTarget) this.target = undefined;
    [this.hits, this.nextHits] = [this.nextHits, 0];
    this.shots >>= 1;
    this.sinceStrike = Math.min(this.sinceStrike + 1, 255);
    if (++this.quiet >= 24 && this.track.speed === 0 && !this.hasTarget) this.active = false;
  }
}

export class Table {
  entities = [];
  free = [];
  dead = [];
  remembered = [];
  ticks = 0;

  shown = () => this.entities.filter((entity) => entity?.shown);
  active = () => this.entities.filter((entity) => entity?.active);

  advance() {
    ++this.ticks;
    for (const entity of this.active()) entity.advance(this);
    const forgotten = this.dead.splice(0);
    while (this.remembered.length > 2048 || this.remembered[0]?.leftAt + 300 < this.ticks)
      forgotten.push(this.remembered.shift());
    for (const { handle } of forgotten) {
      this.entities[handle] = undefined;
      this.free.push(handle);
    }
  }

  show(id, at, attributes, handle = this.free.pop() ?? this.entities.length) {
    this.entities[handle] = new Entity(handle, id, at, attributes);
    return this.entities[handle];
  }

  withdraw(entity, died) {
    Object.assign(entity, { shown: false, active: false, leftAt: this.ticks });
    (died ? this.dead : this.remembered).push(entity);
  }

  checksum() {
    const word = (value) => BigInt(value >>> 0);
    let sum = 0n;
    for (const { id, track, target, attributes } of this.shown()) {
      const at = word(track.at[0]) + (word(track.at[1]) << 32n);
      sum += scramble(id + 31n * at + word(target ?? -1) + (word(attributes.health) << 20n));
    }
    return sum % 65536n;
  }
}
