#include "nav/obstacles.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <limits>
#include <tuple>
#include <utility>

#include "nav/cells.h"

namespace myriad::nav {
namespace {

constexpr ChunkKey no_chunk{std::numeric_limits<int32_t>::min(), 0};
constexpr int32_t widest_shift = 7;
constexpr int32_t last_in_chunk = chunk_tiles - 1;

const ChunkOverlay* find_in(const std::vector<ChunkOverlay>& overlay, ChunkKey key) {
  const auto found = std::ranges::lower_bound(overlay, key, {}, &ChunkOverlay::key);
  return found != overlay.end() && found->key == key ? &*found : nullptr;
}

// Searches rely on the map's edge to stop them, so no overlay may open what lies beyond it.
uint32_t on_the_map(const Chunk& chunk, int32_t y) {
  uint32_t row = 0;
  for (int32_t x = 0; x < chunk_tiles; ++x)
    row |= static_cast<uint32_t>(chunk.at(x, y).ground() != Ground::nothing) << x;
  return row;
}

}  // namespace

Obstacles::Obstacles(const Terrain& terrain) : terrain_(terrain) { forget_all(); }

void Obstacles::forget(ChunkKey key) {
  if (Entry& entry = slot(key); entry.key == key) entry.key = no_chunk;
}

void Obstacles::forget_all() {
  const auto chunks = static_cast<uint32_t>(std::max(terrain_.width(), terrain_.height()) >> chunk_shift);
  shift_ = std::clamp(static_cast<int32_t>(std::bit_width(chunks)), 2, widest_shift);
  mask_ = (1 << shift_) - 1;
  entries_.assign(size_t{1} << (2 * shift_), {no_chunk, {}, {}});
}

std::vector<ChunkKey> Obstacles::set_overlay(std::span<const ChunkOverlay> overlay) {
  if (!overlay_) overlay_.emplace();
  if (std::ranges::equal(overlay, *overlay_)) return {};
  const std::vector<ChunkOverlay> before = std::exchange(*overlay_, {overlay.begin(), overlay.end()});
  if (!std::ranges::is_sorted(*overlay_, {}, &ChunkOverlay::key))
    std::ranges::stable_sort(*overlay_, {}, &ChunkOverlay::key);
  std::vector<ChunkKey> changed;
  for (const ChunkOverlay& old : before) {
    if (find_in(*overlay_, old.key) == nullptr) changed.push_back(old.key);
  }
  for (const ChunkOverlay& fresh : *overlay_) {
    const ChunkOverlay* old = find_in(before, fresh.key);
    if (old == nullptr || *old != fresh) changed.push_back(fresh.key);
  }
  return changed;
}

void Obstacles::load(ChunkKey key, Entry& entry) const {
  const Chunk& chunk = terrain_.chunk(key);
  entry = {key, {}, chunk.blocked};
  if (overlay_ && terrain_.is_stored(key)) {
    for (int32_t y = 0; y < chunk_tiles; ++y) entry.blocked[y] = chunk.originally_blocked(y);
  }
  if (const ChunkOverlay* over = overlay_ ? find_in(*overlay_, key) : nullptr) {
    for (int32_t y = 0; y < chunk_tiles; ++y) {
      if (over->opened[y] != 0) entry.blocked[y] &= ~(over->opened[y] & on_the_map(chunk, y));
      entry.blocked[y] |= over->blocked[y];
    }
  }
  for (int32_t y = 0; y < chunk_tiles; ++y) entry.bands[y >> band_shift] |= entry.blocked[y];
}

template <int32_t shift>
[[gnu::always_inline]] inline bool Obstacles::strip_clear(int32_t strip, int32_t left, int32_t right) {
  const auto blocked = [&](ChunkKey key) {
    const int32_t index = strip & (last_in_chunk >> shift);
    return shift == band_shift ? entry_for(key).bands[index] : entry_for(key).blocked[index];
  };
  const int32_t last = tile_of(right);
  uint32_t columns = ~0U << (tile_of(left) & last_in_chunk);
  ChunkKey key = chunk_of_tile(tile_of(left), strip << shift);
  for (; key.x < last >> chunk_shift; ++key.x, columns = ~0U) {
    if ((blocked(key) & columns) != 0) return false;
  }
  return (blocked(key) & columns & (~0U >> (~last & last_in_chunk))) == 0;
}

template <int32_t shift>
inline bool Obstacles::box_clear(Point low, Point high) {
  for (int32_t strip = tile_of(low.y) >> shift; strip <= tile_of(high.y) >> shift; ++strip) {
    if (!strip_clear<shift>(strip, low.x, high.x)) return false;
  }
  return true;
}

bool Obstacles::fits(Point at, int32_t half) {
  return terrain_.contains(at) && box_clear<row_shift>(at - Point{half, half}, at + Point{half, half});
}

bool Obstacles::clear_line(Point from, Point to, int32_t half) {
  if (!terrain_.contains(from) || !terrain_.contains(to)) return false;
  const bool downward = from.y <= to.y;
  const Point top = downward ? from : to;
  const Point span = downward ? to - from : from - to;
  const Point low{std::min(from.x, to.x) - half, top.y - half};
  const Point high{std::max(from.x, to.x) + half, top.y + span.y + half};
  if (span.y <= tiles(chunk_tiles / 2) && box_clear<band_shift>(low, high)) return true;
  if (span.y == 0) return box_clear<row_shift>(low, high);

  // Steps sideways per step down, in 32.32 and rounded both ways. That makes both roundings below exact for 256
  // tiles, and right to a sixteenth of a step across the largest world.
  const int64_t slope_below = (int64_t{std::abs(span.x)} << 32) / span.y;
  const int64_t slope_above = slope_below + 1;
  // How far west and east the square reaches while it is on some rows.
  const auto reach = [&](int32_t first_row, int32_t last_row) {
    const int64_t enters = std::max(tiles(first_row) - 1 - half - top.y, 0);
    const int64_t leaves = std::min(tiles(last_row + 1) + half - top.y, span.y);
    const auto least = static_cast<int32_t>((enters * slope_above) >> 32);
    const auto most = static_cast<int32_t>(-((-leaves * slope_below) >> 32));
    return span.x > 0 ? std::pair(top.x + least - half, top.x + most + half)
                      : std::pair(top.x - most - half, top.x - least + half);
  };
  // From the start, so that a long line which is soon blocked touches little ground.
  const int32_t step = downward ? 1 : -1;
  const int32_t end = (tile_of(to.y + step * half) >> band_shift) + step;
  for (int32_t band = tile_of(from.y - step * half) >> band_shift; band != end; band += step) {
    const int32_t first_row = std::max(band << band_shift, tile_of(low.y));
    const int32_t last_row = std::min(((band + 1) << band_shift) - 1, tile_of(high.y));
    if (const auto [left, right] = reach(first_row, last_row); strip_clear<band_shift>(band, left, right)) continue;
    for (int32_t row = first_row; row <= last_row; ++row) {
      if (const auto [left, right] = reach(row, row); !strip_clear<row_shift>(row, left, right)) return false;
    }
  }
  return true;
}

void Obstacles::open_cells(TileRect area, int32_t size, uint64_t* rows) {
  const int32_t extra = tiles_across(size) - 1;
  const int32_t last_chunk = (area.x + area.width + extra - 1) >> chunk_shift;
  const uint64_t columns = (uint64_t{1} << area.width) - 1;
  std::fill_n(rows, area.height, columns);
  const int32_t end = area.y + area.height + extra;
  for (int32_t top = area.y; top < end; top = (top | last_in_chunk) + 1) {
    const int32_t count = std::min((top | last_in_chunk) + 1, end) - top;
    std::array<uint64_t, chunk_tiles> blocked{};
    for (ChunkKey key = chunk_of_tile(area.x, top); key.x <= last_chunk; ++key.x) {
      const uint32_t* source = &entry_for(key).blocked[top & last_in_chunk];
      const int32_t left = std::max(key.x * chunk_tiles - area.x, 0);
      const int32_t right = std::max(area.x - key.x * chunk_tiles, 0);
      for (int32_t y = 0; y < count; ++y) blocked[y] |= uint64_t{source[y]} >> right << left;
    }
    for (int32_t y = 0; y < count; ++y) {
      const uint64_t open = ~(blocked[y] | blocked[y] >> (extra + 1) / 2 | blocked[y] >> extra);
      const int32_t row = top + y - area.y;
      for (int32_t above = std::max(row - extra, 0); above <= std::min(row, area.height - 1); ++above) {
        rows[above] &= open;
      }
    }
  }
}

std::optional<Point> Obstacles::nearest_cell(Point near, int32_t size, int32_t radius_tiles) {
  const Point at = near_map(near) - cell_offset(size);
  const TileRect extent = terrain_.extent_at(tile_of(at.y));
  std::optional<Point> best;
  // Squares of doubling size, so that the cost follows the distance found and not the radius allowed.
  for (int32_t reach = std::min(radius_tiles, 2);; reach = std::min(reach * 2, radius_tiles)) {
    int64_t least = square(tiles(reach));
    const int32_t right = std::min(tile_of(at.x) + reach + 1, extent.width);
    const int32_t bottom = std::min(tile_of(at.y) + reach + 1, extent.y + extent.height);
    for (int32_t top = std::max(tile_of(at.y) - reach, extent.y); top < bottom; top += chunk_tiles) {
      for (int32_t left = std::max(tile_of(at.x) - reach, 0); left < right; left += most_columns) {
        const TileRect area{left, top, std::min(right - left, most_columns), std::min(bottom - top, chunk_tiles)};
        std::array<uint64_t, chunk_tiles> rows{};
        open_cells(area, size, rows.data());
        for (int32_t y = 0; y < area.height; ++y) {
          for (uint64_t row = rows[y]; row != 0; row &= row - 1) {
            const Point centre = tile_centre(left + std::countr_zero(row), top + y);
            const int64_t squared = distance_squared(centre, at);
            if (squared > least) continue;
            if (best && squared == least && std::tie(best->y, best->x) < std::tie(centre.y, centre.x)) continue;
            least = squared;
            best = centre;
          }
        }
      }
    }
    if (best) return *best + cell_offset(size);
    if (reach >= radius_tiles) return std::nullopt;
  }
}

}  // namespace myriad::nav
