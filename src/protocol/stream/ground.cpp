#include "protocol/stream/ground.h"

#include <bit>
#include <utility>

#include "protocol/stream/packet.h"

namespace myriad::protocol {
namespace {

constexpr int tile_state_bits = 9;

// The tile, and above it whether it is built on.
uint32_t tile_state(const Chunk& chunk, Point tile) {
  return chunk.at(tile.x, tile.y).bits | (chunk.built[tile.y] >> tile.x & 1U) << 8U;
}

void set_tile_state(Chunk& chunk, Point tile, uint32_t state) {
  uint32_t& row = chunk.built[tile.y];
  chunk.at(tile.x, tile.y).bits = static_cast<uint8_t>(state);
  row = (row & ~(1U << tile.x)) | (state >> 8U) << tile.x;
}

RegionKey region_over(ChunkKey key) { return {.y = key.y, .x = key.x}; }

// Tiles come into sight along the edge of a circle, so each is named from the last, or from the first of the last row.
struct Cursor {
  Point tile;
  int32_t row_start = 0;
  size_t last_move = 0;  // None yet, along the row, or down.

  int32_t column_after(int32_t rows) const { return rows == 0 && last_move != 0 ? tile.x + 1 : row_start; }
  BitContext column_context(int32_t rows) const {
    return about(Topic::column, 3 * static_cast<size_t>(std::min(rows, 2)) + last_move);
  }
  void move_to(Point next) {
    const bool down = next.y != tile.y || last_move == 0;
    row_start = down ? next.x : row_start;
    last_move = down ? 2 : 1;
    tile = next;
  }
};

}  // namespace

ChunkBits differing_tiles(const Chunk& a, const Chunk& b) {
  ChunkBits differing{};
  for (int32_t y = 0; y < chunk_tiles; ++y) {
    differing[y] = a.built[y] ^ b.built[y];
    for (int32_t x = 0; x < chunk_tiles; ++x) differing[y] |= static_cast<uint32_t>(a.at(x, y) != b.at(x, y)) << x;
  }
  return differing;
}

void GroundCodec::write_key(BitWriter& out, ChunkKey key, bool has_tiles) {
  out.flag_about(about(Topic::next_chunk), true);
  out.about(about(Topic::chunk_key));
  out.flag(has_tiles);
  write_region_key(out, region_over(key), region_over(std::exchange(last_key_, key)));
}

void GroundCodec::write_tiles(BitWriter& out, ChunkKey key, const ChunkBits& tiles, const Chunk& real, Chunk& told) {
  write_key(out, key, true);
  Cursor cursor;
  for (int32_t y = 0; y < chunk_tiles; ++y) {
    for (uint32_t left = tiles[y]; left != 0; left &= left - 1) {
      const Point tile = {std::countr_zero(left), y};
      const int32_t rows = y - cursor.tile.y;
      out.flag_about(about(Topic::next_tile, cursor.last_move), true);
      out.about(about(Topic::rows_down, cursor.last_move));
      out.number(static_cast<uint64_t>(rows));
      out.about(cursor.column_context(rows));
      out.signed_number(tile.x - cursor.column_after(rows));
      cursor.move_to(tile);
      const uint32_t now = tile_state(real, tile);
      if (!out.flag_about(about(Topic::same_state), std::exchange(last_state_, now) == now)) {
        out.about(about(Topic::state));
        out.bits(now, tile_state_bits);
      }
      set_tile_state(told, tile, now);
    }
  }
  out.flag_about(about(Topic::next_tile, cursor.last_move), false);
  told.refresh();
}

void GroundCodec::write_forgetting(BitWriter& out, ChunkKey key) { write_key(out, key, false); }

void GroundCodec::write_end(BitWriter& out) { out.flag_about(about(Topic::next_chunk), false); }

void GroundCodec::read_tiles(BitReader& in, Chunk& chunk) {
  for (Cursor cursor; in.flag_about(about(Topic::next_tile, cursor.last_move));) {
    in.about(about(Topic::rows_down, cursor.last_move));
    const auto rows = static_cast<int32_t>(in.number_up_to(chunk_tiles));
    in.about(cursor.column_context(rows));
    const auto columns = static_cast<int32_t>(unzigzag(in.number_up_to(uint64_t{2} * chunk_tiles)));
    cursor.move_to({cursor.column_after(rows) + columns, cursor.tile.y + rows});
    if (!Bounds{{0, 0}, {chunk_tiles - 1, chunk_tiles - 1}}.contains(cursor.tile))
      return in.fail("a tile is outside its chunk");
    if (!in.flag_about(about(Topic::same_state))) {
      in.about(about(Topic::state));
      last_state_ = static_cast<uint32_t>(in.bits(tile_state_bits));
    }
    set_tile_state(chunk, cursor.tile, last_state_);
  }
}

void GroundCodec::read(BitReader& in, const std::function<const Chunk&(ChunkKey)>& held,
                       const std::function<void(ChunkKey, const Chunk*)>& change) {
  for (size_t count = 0; in.flag_about(about(Topic::next_chunk)); ++count) {
    if (count == most_streamed_chunks) return in.fail("too much ground is streamed");
    const bool has_tiles = in.flag_about(about(Topic::chunk_key));
    last_key_ = read_region_key(in, region_over(last_key_)).chunk();
    if (!has_tiles) {
      change(last_key_, nullptr);
      continue;
    }
    Chunk chunk = held(last_key_);
    read_tiles(in, chunk);
    change(last_key_, &chunk);
  }
}

}  // namespace myriad::protocol
