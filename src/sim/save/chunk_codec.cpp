#include "sim/save/chunk_codec.h"

#include <utility>

namespace myriad {
namespace {

// Each tile is guessed from those before it, and only the wrong guesses are written.
Tile guess(const Chunk& chunk, size_t index) {
  constexpr auto side = static_cast<size_t>(chunk_tiles);
  if (index == 0) return {};
  if (index < side) return chunk.tiles[index - 1];
  const Tile above = chunk.tiles[index - side];
  return index % side == 0 || chunk.tiles[index - side - 1] != above ? above : chunk.tiles[index - 1];
}

void write_rows(BitWriter& out, const ChunkBits& rows) {
  for (const uint32_t row : rows) {
    if (out.flag(row != 0)) out.bits(row, 32);
  }
}

ChunkBits read_rows(BitReader& in) {
  ChunkBits rows{};
  for (uint32_t& row : rows) row = in.flag() ? static_cast<uint32_t>(in.bits(32)) : 0;
  return rows;
}

}  // namespace

void write_chunk(BitWriter& out, const Chunk& chunk) {
  size_t right_guesses = 0;
  Tile replaced;
  Tile last;
  for (size_t index = 0; index < chunk.tiles.size(); ++index) {
    const Tile tile = chunk.tiles[index];
    const Tile guessed = guess(chunk, index);
    if (tile == guessed) {
      ++right_guesses;
      continue;
    }
    out.number(std::exchange(right_guesses, 0), 3);
    // Along a shore, the same two tiles keep changing places.
    if (!out.flag(tile == (guessed == last ? replaced : last))) out.bits(tile.bits, 8);
    replaced = guessed;
    last = tile;
  }
  out.number(right_guesses, 3);
  const bool any_flipped = chunk.flipped != ChunkBits{};
  if (!out.flag(any_flipped || chunk.built != ChunkBits{})) return;
  // Empty rows mark the longer form. No chunk that was stored without `flipped` has them.
  if (any_flipped) {
    write_rows(out, {});
    write_rows(out, chunk.flipped);
  }
  write_rows(out, chunk.built);
}

Chunk read_chunk(BitReader& in) {
  Chunk chunk;
  Tile replaced;
  Tile last;
  for (size_t index = 0; in.ok(); ++index) {
    for (auto right_guesses = in.number_up_to(chunk.tiles.size() - index, 3); right_guesses > 0;
         --right_guesses, ++index) {
      chunk.tiles[index] = guess(chunk, index);
    }
    if (index == chunk.tiles.size()) break;
    const Tile guessed = guess(chunk, index);
    Tile tile = guessed == last ? replaced : last;
    if (!in.flag()) tile.bits = static_cast<uint8_t>(in.bits(8));
    chunk.tiles[index] = last = tile;
    replaced = guessed;
  }
  if (in.flag()) {
    chunk.built = read_rows(in);
    if (chunk.built == ChunkBits{}) {
      chunk.flipped = read_rows(in);
      chunk.built = read_rows(in);
    }
  }
  chunk.refresh();
  return chunk;
}

}  // namespace myriad
