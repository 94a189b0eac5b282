// A tile map of up to 2^20 tiles a side. Ground that nobody has touched costs nothing.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "myriad/fixed/point.h"
#include "myriad/terrain/chunk.h"

namespace myriad {

// A rectangle of tiles.
struct TileRect {
  int32_t x = 0;
  int32_t y = 0;
  int32_t width = 0;
  int32_t height = 0;

  constexpr bool operator==(const TileRect&) const = default;
};

// What a chunk holds until something else is stored in its place. Off the map every tile is `nothing`.
struct TerrainSpec {
  int32_t width = 0;
  int32_t height = 0;
  bool generated = false;  // From `seed`; otherwise plain grass.
  uint64_t seed = 0;

  constexpr bool operator==(const TerrainSpec&) const = default;
};

// Any number of threads may call the const functions at once, while none calls the others.
class Terrain {
 public:
  explicit Terrain(TerrainSpec spec = {});
  Terrain(const Terrain& other);
  Terrain& operator=(const Terrain& other);
  ~Terrain() = default;

  const TerrainSpec& spec() const { return spec_; }
  // In tiles.
  int32_t width() const { return spec_.width; }
  int32_t height() const { return spec_.height; }
  // Whether a point is on the map, or on an inner map.
  bool contains(Point at) const {
    return at.x >= 0 && at.y >= 0 && (at.y < tiles(height()) ? at.x < tiles(width()) : is_on_inner_map(at));
  }

  // South of the map is a band for the maps that rules make. There, only stored chunks exist.
  static constexpr int32_t inner_width = 16'384;
  int32_t first_inner_row() const { return (height() + chunk_tiles - 1) / chunk_tiles * chunk_tiles; }
  // The map or that band, whichever has this row.
  TileRect extent_at(int32_t row) const;

  // The reference lasts until the next call of a non-const function.
  const Chunk& chunk(ChunkKey key) const;
  // A tile by its column and row.
  Tile tile(int32_t x, int32_t y) const { return chunk(chunk_of_tile(x, y)).at(x & 31, y & 31); }
  // Whether its ground or a building blocks it.
  bool blocked(int32_t x, int32_t y) const {
    return (chunk(chunk_of_tile(x, y)).blocked[y & 31] >> (x & 31) & 1U) != 0;
  }
  // Whether it was blocked before any edit.
  bool originally_blocked(int32_t x, int32_t y) const {
    return (chunk(chunk_of_tile(x, y)).originally_blocked(y & 31) >> (x & 31) & 1U) != 0;
  }

  // Replaces a whole chunk.
  void store(ChunkKey key, Chunk replacement);
  // Returns the chunk to what the spec says.
  void forget(ChunkKey key);
  // Covers or frees the part of `area` that is on the map.
  void set_built(TileRect area, bool built);
  // Turns these grounds into another, on the unbuilt tiles of the ellipse inside `area`. Heights stay.
  void repaint(TileRect area, GroundSet from, Ground to);
  // Those two are edits, and leave `Chunk::originally_blocked` as it was. This makes the edits so far part of the
  // original map. A new world does it to the terrain that it begins with.
  void adopt_edits();
  // Whether a chunk differs from what the spec gives.
  bool is_stored(ChunkKey key) const { return stored_.contains(key); }
  // In ascending order.
  std::vector<ChunkKey> stored_keys() const;

  // Caches catch up by asking what changed since the revision they last saw. An empty optional means that the
  // answer has been forgotten, and anything may have changed.
  uint64_t revision() const { return revision_; }
  std::optional<std::vector<ChunkKey>> changed_since(uint64_t revision) const;

  // Drops the generated chunks once there are more than this many.
  void trim(size_t most_chunks);

 private:
  using Chunks = std::unordered_map<ChunkKey, std::shared_ptr<const Chunk>, ChunkKeyHash>;
  struct alignas(64) Shard {
    std::atomic_flag busy;
    Chunks chunks;
  };

  bool is_inner(ChunkKey key) const { return key.y >= first_inner_row() / chunk_tiles; }
  bool is_on_inner_map(Point at) const;
  void clip(ChunkKey key, Chunk& clipped) const;
  void note_change(ChunkKey key);

  TerrainSpec spec_;
  Chunks stored_;
  mutable std::array<Shard, 16> made_;
  uint64_t revision_ = 0;
  std::deque<ChunkKey> changes_;
};

}  // namespace myriad
