#include "protocol/world/stream.h"

#include <bit>
#include <utility>

namespace myriad::protocol {
namespace {

constexpr int stride_order = 4;
constexpr int attribute_order = 4;
constexpr int tile_state_bits = 9;
constexpr int64_t farthest_grain = int64_t{1} << (29 - grain_shift);

int32_t read_coordinate(BitReader& in, int32_t from) {
  const int64_t grains = (from >> grain_shift) + unzigzag(in.number_up_to(4 * farthest_grain, stride_order));
  if (grains < -farthest_grain || grains > farthest_grain) in.fail("a position is outside any world");
  return in.ok() ? static_cast<int32_t>(grains * (1 << grain_shift)) : 0;
}

// The tile, and above it whether it is built on.
uint64_t tile_state(const Chunk& chunk, size_t place) {
  return chunk.tiles[place].bits | (chunk.built[place / chunk_tiles] >> place % chunk_tiles & 1U) << 8U;
}

void set_tile_state(Chunk& chunk, size_t place, uint64_t state) {
  const uint32_t column = 1U << place % chunk_tiles;
  uint32_t& row = chunk.built[place / chunk_tiles];
  chunk.tiles[place].bits = static_cast<uint8_t>(state);
  row = state >> 8U != 0 ? row | column : row & ~column;
}

}  // namespace

void write_change(BitWriter& out, const Change& change, const Appearance& from, const IdNames& handles) {
  const Appearance& to = change.to;
  if (out.flag(to.at != from.at)) {
    out.number(change.ticks_late);
    out.signed_number((to.at.x - from.at.x) >> grain_shift, stride_order);
    out.signed_number((to.at.y - from.at.y) >> grain_shift, stride_order);
  }
  if (!out.flag(change.striking || to.target != from.target || to.attributes() != from.attributes())) return;
  out.flag(change.striking);
  if (out.flag(to.target != from.target)) {
    Coding coding = {.names = &handles};
    write_id(out, to.target, coding);
  }
  const auto words = std::bit_cast<AttributeWords>(to.attributes());
  const auto base = std::bit_cast<AttributeWords>(from.attributes());
  for (size_t word = 0, next = 0; word < words.size(); ++word) {
    if (words[word] == base[word]) continue;
    out.flag(true);
    out.number(word - std::exchange(next, word + 1));
    out.signed_number(int64_t{words[word]} - base[word], attribute_order);
  }
  out.flag(false);
}

Change read_change(BitReader& in, const Appearance& from, const IdNames& handles) {
  Change change = {from};
  Appearance& to = change.to;
  if (in.flag()) {
    change.ticks_late = static_cast<uint32_t>(in.number_up_to(most_ticks_late));
    to.at.x = read_coordinate(in, from.at.x);
    to.at.y = read_coordinate(in, from.at.y);
  }
  if (!in.flag()) return change;
  change.striking = in.flag();
  if (in.flag()) {
    Coding coding = {.names = &handles};
    to.target = read_id(in, coding);
  }
  auto words = std::bit_cast<AttributeWords>(from.attributes());
  for (size_t word = 0; in.flag(); ++word) {
    word += static_cast<size_t>(in.number_up_to(words.size()));
    if (word >= words.size()) in.fail("an entity has no such attribute");
    if (!in.ok()) break;
    words[word] = static_cast<int32_t>(words[word] + unzigzag(in.number_up_to(1ULL << 33U, attribute_order)));
  }
  static_cast<Attributes&>(to) = std::bit_cast<Attributes>(words);
  return change;
}

uint64_t checksum_of(Id id, const Appearance& appearance) {
  uint64_t hash = hash_of(id, appearance.at.x, appearance.at.y, appearance.target);
  for (const int32_t word : std::bit_cast<AttributeWords>(appearance.attributes()))
    hash = hash * 31 + static_cast<uint32_t>(word);
  return scramble(hash);
}

bool TileWriter::differs(const Chunk& a, const Chunk& b, size_t place) {
  return tile_state(a, place) != tile_state(b, place);
}

void TileWriter::copy(const Chunk& real, size_t place) {
  const uint64_t state = tile_state(real, place);
  out_.flag(true);
  out_.number(place - std::exchange(next_, place + 1));
  if (out_.flag(std::exchange(last_, state) != state)) out_.bits(state, tile_state_bits);
  set_tile_state(told_, place, state);
}

void TileWriter::finish() {
  out_.flag(false);
  told_.refresh();
}

void read_tiles(BitReader& in, Chunk& chunk) {
  uint64_t state = 0;
  for (size_t place = 0; in.flag(); ++place) {
    place += static_cast<size_t>(in.number_up_to(chunk.tiles.size()));
    if (place >= chunk.tiles.size()) return in.fail("a tile is outside its chunk");
    if (in.flag()) state = in.bits(tile_state_bits);
    set_tile_state(chunk, place, state);
  }
}

}  // namespace myriad::protocol
