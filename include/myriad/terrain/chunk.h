// A 32 x 32 piece of a tile map: what each tile is, and which of them nothing can stand on.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "myriad/fixed/hash.h"

namespace myriad {

// A chunk is 32 tiles wide.
inline constexpr int32_t chunk_shift = 5;
inline constexpr int32_t chunk_tiles = 1 << chunk_shift;

// The values are stored and sent, so they never change. Those from `water` on block movement.
enum class Ground : uint8_t {
  grass,
  meadow,
  sand,
  dirt,
  ford,
  ice,
  ash,
  mud,
  water,
  forest,
  cliff,
  rock,
  flood,
  nothing = 15
};

// One bit for each ground.
using GroundSet = uint16_t;

// The set of one ground. Join sets with `|`.
constexpr GroundSet set_of(Ground ground) { return static_cast<GroundSet>(1U << static_cast<uint32_t>(ground)); }

// Whether nothing can stand on it.
constexpr bool blocks(Ground ground) { return ground >= Ground::water; }

// The ground in the low four bits. The high four are a height from 0 to 15, which only affects the look.
struct Tile {
  uint8_t bits = 0;

  constexpr Tile() = default;
  constexpr explicit Tile(Ground ground, int32_t height = 0)
      : bits(static_cast<uint8_t>(static_cast<int32_t>(ground) | (height << 4))) {}
  constexpr Ground ground() const { return static_cast<Ground>(bits & 15U); }
  constexpr int32_t height() const { return bits >> 4U; }
  constexpr bool operator==(const Tile&) const = default;
};

// A chunk's column and row.
struct ChunkKey {
  int32_t x = 0;
  int32_t y = 0;

  constexpr auto operator<=>(const ChunkKey&) const = default;
};

struct ChunkKeyHash {
  size_t operator()(ChunkKey key) const {
    return static_cast<size_t>(scramble(uint64_t{static_cast<uint32_t>(key.x)} << 32U | static_cast<uint32_t>(key.y)));
  }
};

// The chunk that a tile is in.
constexpr ChunkKey chunk_of_tile(int32_t x, int32_t y) { return {x >> chunk_shift, y >> chunk_shift}; }

// One word a row, bit x for column x.
using ChunkBits = std::array<uint32_t, chunk_tiles>;

// Coordinates count from its own corner.
struct Chunk {
  std::array<Tile, size_t{chunk_tiles} * chunk_tiles> tiles{};  // Row by row.
  ChunkBits built{};                                            // Tiles under a building.
  ChunkBits blocked{};                                          // Built, or ground that blocks; see `refresh`.
  ChunkBits flipped{};                    // Where the ground blocks and the original map did not, or the reverse.
  std::vector<Tile> original_tiles = {};  // Empty unless they differ from `tiles`.

  Tile& at(int32_t x, int32_t y) { return tiles[y * chunk_tiles + x]; }
  Tile at(int32_t x, int32_t y) const { return tiles[y * chunk_tiles + x]; }
  bool operator==(const Chunk&) const = default;

  // The tiles of a row whose ground blocks, built on or not.
  uint32_t blocking_ground(int32_t y) const {
    uint32_t row = 0;
    for (int32_t x = 0; x < chunk_tiles; ++x) row |= static_cast<uint32_t>(blocks(at(x, y).ground())) << x;
    return row;
  }
  // The tiles of a row that were blocked on the original map, before anything was built or repainted.
  uint32_t originally_blocked(int32_t y) const {
    return (built[y] == 0 ? blocked[y] : blocking_ground(y)) ^ flipped[y];
  }

  // Call after changing `tiles` or `built`.
  void refresh() {
    for (int32_t y = 0; y < chunk_tiles; ++y) blocked[y] = built[y] | blocking_ground(y);
  }
};

}  // namespace myriad
