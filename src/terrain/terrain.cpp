#include "myriad/terrain/terrain.h"

#include <algorithm>

#include "terrain/generator.h"

namespace myriad {
namespace {

constexpr size_t remembered_changes = 4096;

Chunk filled_with(Ground ground) {
  Chunk chunk;
  chunk.tiles.fill(Tile(ground));
  chunk.refresh();
  return chunk;
}

// Held only for one table lookup; a mutex would not compile to WebAssembly.
class SpinLock {
 public:
  explicit SpinLock(std::atomic_flag& busy) : busy_(busy) {
    while (busy_.test_and_set(std::memory_order_acquire)) {
    }
  }
  SpinLock(const SpinLock&) = delete;
  SpinLock& operator=(const SpinLock&) = delete;
  ~SpinLock() { busy_.clear(std::memory_order_release); }

 private:
  std::atomic_flag& busy_;
};

}  // namespace

Terrain::Terrain(TerrainSpec spec) : spec_(spec) {}

Terrain::Terrain(const Terrain& other) : spec_(other.spec_), stored_(other.stored_) {}

Terrain& Terrain::operator=(const Terrain& other) {
  if (this == &other) return *this;
  spec_ = other.spec_;
  stored_ = other.stored_;
  trim(0);
  changes_.clear();
  ++revision_;
  return *this;
}

const Chunk& Terrain::chunk(ChunkKey key) const {
  static const Chunk outside = filled_with(Ground::nothing);
  static const Chunk grass = filled_with(Ground::grass);
  const ChunkKey last = chunk_of_tile(width() - 1, height() - 1);
  if (key.x < 0 || key.y < 0 || (key.x > last.x && key.y <= last.y)) return outside;
  if (const auto found = stored_.find(key); found != stored_.end()) return *found->second;
  if (key.y > last.y) return outside;
  if (!spec_.generated && key.x < last.x && key.y < last.y) return grass;

  Shard& shard = made_[(ChunkKeyHash{}(key) >> 20U) % made_.size()];
  {
    const SpinLock lock(shard.busy);
    if (const auto found = shard.chunks.find(key); found != shard.chunks.end()) return *found->second;
  }
  auto made = std::make_shared<Chunk>();
  if (spec_.generated) generate_tiles(spec_.seed, key, *made);
  clip(key, *made);
  const SpinLock lock(shard.busy);
  return *shard.chunks.try_emplace(key, std::move(made)).first->second;
}

TileRect Terrain::extent_at(int32_t row) const {
  // A chunk of slack, so that something which only pokes over the map's south edge is still cut to the map.
  const int32_t top = first_inner_row();
  return row < top + chunk_tiles ? TileRect{0, 0, width(), height()}
                                 : TileRect{0, top, inner_width, max_world_tiles - top};
}

bool Terrain::is_on_inner_map(Point at) const {
  const ChunkKey key = chunk_of_tile(tile_of(at.x), tile_of(at.y));
  return is_inner(key) && is_stored(key);
}

void Terrain::clip(ChunkKey key, Chunk& clipped) const {
  if (is_inner(key)) return clipped.refresh();
  const int32_t columns = std::clamp(width() - key.x * chunk_tiles, 0, chunk_tiles);
  const int32_t rows = height() - key.y * chunk_tiles;
  for (int32_t y = 0; y < chunk_tiles; ++y) {
    for (int32_t x = y < rows ? columns : 0; x < chunk_tiles; ++x) clipped.at(x, y) = Tile(Ground::nothing);
  }
  clipped.refresh();
}

void Terrain::store(ChunkKey key, Chunk replacement) {
  clip(key, replacement);
  stored_[key] = std::make_shared<const Chunk>(replacement);
  note_change(key);
}

void Terrain::forget(ChunkKey key) {
  if (stored_.erase(key) != 0) note_change(key);
}

namespace {

// The tiles of one chunk that an area covers, counted from the chunk's corner, with both ends included.
struct Covered {
  ChunkKey key;
  Point first;
  Point last;
};

// Leaves out what is off the map, and the chunks of the inner band that belong to no map.
std::vector<Covered> covered_by(TileRect area, const Terrain& terrain) {
  const Point low = {std::max(area.x, 0), std::max(area.y, 0)};
  const TileRect extent = terrain.extent_at(low.y);
  const Point high = {std::min(area.x + area.width, extent.width) - 1,
                      std::min(area.y + area.height, extent.y + extent.height) - 1};
  std::vector<Covered> parts;
  if (low.x > high.x || low.y > high.y) return parts;
  for (int32_t y = low.y >> chunk_shift; y <= high.y >> chunk_shift; ++y) {
    for (int32_t x = low.x >> chunk_shift; x <= high.x >> chunk_shift; ++x) {
      const Point corner = Point{x, y} * chunk_tiles;
      if (corner.y >= terrain.first_inner_row() && !terrain.is_stored({x, y})) continue;
      parts.push_back({{x, y},
                       {std::max(low.x - corner.x, 0), std::max(low.y - corner.y, 0)},
                       {std::min(high.x - corner.x, chunk_tiles - 1), std::min(high.y - corner.y, chunk_tiles - 1)}});
    }
  }
  return parts;
}

}  // namespace

void Terrain::set_built(TileRect area, bool built) {
  for (const auto& [key, first, last] : covered_by(area, *this)) {
    Chunk edited = chunk(key);
    const uint32_t columns = (~0U << first.x) & (~0U >> (chunk_tiles - 1 - last.x));
    for (int32_t y = first.y; y <= last.y; ++y)
      edited.built[y] = built ? edited.built[y] | columns : edited.built[y] & ~columns;
    store(key, edited);
  }
}

void Terrain::repaint(TileRect area, GroundSet from, Ground to) {
  const auto inside = [&](int32_t x, int32_t y) {
    const int64_t across = int64_t{2 * (x - area.x) + 1 - area.width} * area.height;
    const int64_t down = int64_t{2 * (y - area.y) + 1 - area.height} * area.width;
    return across * across + down * down <= square(area.width * area.height);
  };
  for (const auto& [key, first, last] : covered_by(area, *this)) {
    Chunk edited = chunk(key);
    if (edited.original_tiles.empty()) edited.original_tiles.assign(edited.tiles.begin(), edited.tiles.end());
    bool changed = false;
    for (int32_t y = first.y; y <= last.y; ++y) {
      for (int32_t x = first.x; x <= last.x; ++x) {
        Tile& tile = edited.at(x, y);
        if (!inside(key.x * chunk_tiles + x, key.y * chunk_tiles + y)) continue;
        if ((set_of(tile.ground()) & from) == 0 || (edited.built[y] >> x & 1U) != 0) continue;
        if (blocks(tile.ground()) != blocks(to)) edited.flipped[y] ^= 1U << x;
        tile = Tile(to, tile.height());
        changed = true;
      }
    }
    if (std::ranges::equal(edited.original_tiles, edited.tiles)) edited.original_tiles.clear();
    if (changed) store(key, edited);
  }
}

void Terrain::adopt_edits() {
  for (const ChunkKey key : stored_keys()) {
    const Chunk& current = chunk(key);
    if (current.built == ChunkBits{} && current.flipped == ChunkBits{} && current.original_tiles.empty()) continue;
    Chunk adopted = current;
    adopted.original_tiles.clear();
    for (int32_t y = 0; y < chunk_tiles; ++y) adopted.flipped[y] = adopted.blocked[y] ^ adopted.blocking_ground(y);
    store(key, adopted);
  }
}

std::vector<ChunkKey> Terrain::stored_keys() const {
  std::vector<ChunkKey> keys;
  keys.reserve(stored_.size());
  for (const auto& entry : stored_) keys.push_back(entry.first);
  std::sort(keys.begin(), keys.end());
  return keys;
}

void Terrain::note_change(ChunkKey key) {
  ++revision_;
  changes_.push_back(key);
  if (changes_.size() > remembered_changes) changes_.pop_front();
}

std::optional<std::vector<ChunkKey>> Terrain::changed_since(uint64_t revision) const {
  if (revision_ - revision > changes_.size()) return std::nullopt;
  return std::vector<ChunkKey>(changes_.end() - static_cast<ptrdiff_t>(revision_ - revision), changes_.end());
}

void Terrain::trim(size_t most_chunks) {
  size_t count = 0;
  for (const Shard& shard : made_) count += shard.chunks.size();
  if (count <= most_chunks) return;
  for (Shard& shard : made_) shard.chunks.clear();
}

}  // namespace myriad
