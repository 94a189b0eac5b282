// The contexts that the model's predictions are filed under.

export function mix(parent, part) {
  const mixed = Math.imul(Math.imul(parent, 0x2f0b4c47) + Number(part) + 1, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

function topic(number) {
  return (...details) => details.reduce(mix, mix(1, number));
}

/** How many of the bounds the value has reached. */
export const level = (value, ...bounds) => bounds.filter((bound) => value >= bound).length;

export const about = {
  settings: topic(0),
  records: topic(1),
  hasOwnEntities: topic(2),
  nextChunk: topic(17),
  chunkKey: topic(18),
  nextTile: topic(19),
  rowsDown: topic(20),
  column: topic(21),
  sameState: topic(22),
  state: topic(23),
  precision: topic(24),
  nextEntry: topic(25),
  returns: topic(26),
  rememberedIndex: topic(27),
  sameOwner: topic(28),
  owner: topic(29),
  idForm: topic(30),
  idGap: topic(31),
  entryKind: topic(32),
  newPosition: topic(33),
  returningPosition: topic(34),
  newAttributes: topic(35),
  returningAttributes: topic(36),
  changedAttributes: topic(37),
  nextPace: topic(38),
  pace: topic(39),
  nextWake: topic(40),
  wakeGap: topic(41),
  isFull: topic(42),
  hasTarget: topic(43),
  isRanked: topic(44),
  rank: topic(45),
  isKilled: topic(46),
  health: topic(47),
  dies: topic(48),
  exactJump: topic(49),
  velocity: topic(50),
  checksum: topic(51),
  names: topic(52),
  ownStates: topic(53),
};
