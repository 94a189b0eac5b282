#include "sim/save/chunk_codec.h"

#include <span>
#include <utility>

namespace myriad {
namespace {

// Each tile is guessed from those before it, and only the wrong guesses are written.
Tile guess(std::span<const Tile> tiles, size_t index) {
  constexpr auto side = static_cast<size_t>(chunk_tiles);
  if (index == 0) return {};
  if (index < side) return tiles[index - 1];
  const Tile above = tiles[index - side];
  return index % side == 0 || tiles[index - side - 1] != above ? above : tiles[index - 1];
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

void write_tiles(BitWriter& out, std::span<const Tile> tiles) {
  size_t right_guesses = 0;
  Tile replaced;
  Tile last;
  for (size_t index = 0; index < tiles.size(); ++index) {
    const Tile tile = tiles[index];
    const Tile guessed = guess(tiles, index);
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
}

void read_tiles(BitReader& in, std::span<Tile> tiles) {
  Tile replaced;
  Tile last;
  for (size_t index = 0; in.ok(); ++index) {
    for (auto right_guesses = in.number_up_to(tiles.size() - index, 3); right_guesses > 0; --right_guesses, ++index) {
      tiles[index] = guess(tiles, index);
    }
    if (index == tiles.size()) break;
    const Tile guessed = guess(tiles, index);
    Tile tile = guessed == last ? replaced : last;
    if (!in.flag()) tile.bits = static_cast<uint8_t>(in.bits(8));
    tiles[index] = last = tile;
    replaced = guessed;
  }
}

}  // namespace

void write_chunk(BitWriter& out, const Chunk& chunk) {
  write_tiles(out, chunk.tiles);
  const bool differs_from_original = chunk.flipped != ChunkBits{} || !chunk.original_tiles.empty();
  if (!out.flag(differs_from_original || chunk.built != ChunkBits{})) return;
  // Empty rows mark the longer form. The first formats of saves and checkpoints had only the shorter, and never those.
  if (differs_from_original) {
    write_rows(out, {});
    write_rows(out, chunk.flipped);
    if (out.flag(!chunk.original_tiles.empty())) write_tiles(out, chunk.original_tiles);
  }
  write_rows(out, chunk.built);
}

Chunk read_chunk(BitReader& in) {
  Chunk chunk;
  read_tiles(in, chunk.tiles);
  if (in.flag()) {
    chunk.built = read_rows(in);
    if (chunk.built == ChunkBits{}) {
      chunk.flipped = read_rows(in);
      if (in.flag()) {
        chunk.original_tiles.resize(chunk.tiles.size());
        read_tiles(in, chunk.original_tiles);
      }
      chunk.built = read_rows(in);
    }
  }
  chunk.refresh();
  return chunk;
}

}  // namespace myriad
