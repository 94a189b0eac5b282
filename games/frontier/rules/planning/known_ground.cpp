#include "frontier/rules/planning/known_ground.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace frontier {
namespace {

std::pair<int32_t, int32_t> place_of(const KnownRow& row) { return {row.chunk_x, row.y}; }
bool is_blank(const KnownRow& row) { return (row.blocked | row.opened | row.own) == 0; }

// Those of one chunk's columns that are from `first` to `last` on the map.
uint32_t columns_between(int32_t chunk_x, int32_t first, int32_t last) {
  first = std::max(first - chunk_x * chunk_tiles, 0);
  last = std::min(last - chunk_x * chunk_tiles, chunk_tiles - 1);
  return first > last ? 0 : (~0U << first) & (~0U >> (chunk_tiles - 1 - last));
}

uint32_t columns_in_sight(int32_t chunk_x, int32_t y, Point from, int32_t radius) {
  const int64_t room = square(radius) - square(tile_centre(0, y).y - from.y);
  if (room < 0) return 0;
  const auto half_chord = static_cast<int32_t>(floor_sqrt(static_cast<uint64_t>(room)));
  const int32_t middle = from.x - steps_per_tile / 2;
  return columns_between(chunk_x, tile_of(middle - half_chord + steps_per_tile - 1), tile_of(middle + half_chord));
}

}  // namespace

template <class Change>
void KnownGround::update(int32_t chunk_x, int32_t y, Tick now, Change change) {
  const auto found = std::ranges::lower_bound(rows, std::pair(chunk_x, y), {}, place_of);
  const bool known = found != rows.end() && place_of(*found) == std::pair(chunk_x, y);
  const KnownRow before = known ? *found : KnownRow{chunk_x, y};
  KnownRow after = before;
  change(after);
  if (std::tie(after.blocked, after.opened, after.own) != std::tie(before.blocked, before.opened, before.own))
    changed_at = now;
  if (is_blank(after)) {
    if (known) rows.erase(found);
  } else if (known) {
    *found = after;
  } else {
    after.seen_at = now;
    rows.insert(found, after);
    const auto worth = [](const KnownRow& row) { return std::pair(row.own != 0, row.seen_at); };
    if (rows.size() > most_known_rows) rows.erase(std::ranges::min_element(rows, {}, worth));
  }
}

template <class Change>
void KnownGround::update(TileRect area, Tick now, Change change) {
  const int32_t last = area.x + area.width - 1;
  for (int32_t chunk_x = area.x >> chunk_shift; chunk_x <= last >> chunk_shift; ++chunk_x) {
    const uint32_t columns = columns_between(chunk_x, area.x, last);
    for (int32_t y = area.y; y < area.y + area.height; ++y)
      update(chunk_x, y, now, [&](KnownRow& row) { change(row, columns); });
  }
}

void KnownGround::look(const Terrain& terrain, Point from, int32_t radius, Tick now) {
  const Point low = {tile_of(from.x - radius), tile_of(from.y - radius)};
  const Point high = {tile_of(from.x + radius), tile_of(from.y + radius)};
  for (ChunkKey key = chunk_of_tile(low.x, low.y); key.x <= high.x >> chunk_shift; ++key.x) {
    for (key.y = low.y >> chunk_shift; key.y <= high.y >> chunk_shift; ++key.y) {
      if (rows.empty() && !terrain.is_stored(key)) continue;
      const Chunk& chunk = terrain.chunk(key);
      const int32_t top = key.y * chunk_tiles;
      for (int32_t y = std::max(low.y, top); y <= std::min(high.y, top + chunk_tiles - 1); ++y) {
        const uint32_t blocked = chunk.blocked[y - top];
        const uint32_t edited = blocked ^ chunk.originally_blocked(y - top);
        update(key.x, y, now, [&](KnownRow& row) {
          if (edited == 0 && is_blank(row)) return;
          const uint32_t seen = columns_in_sight(key.x, y, from, radius);
          row.blocked = (row.blocked & ~seen) | (edited & blocked & seen);
          row.opened = (row.opened & ~seen) | (edited & ~blocked & seen);
          row.own &= ~seen | blocked;
          if ((row.blocked & ~row.own & seen) != 0) row.seen_at = now;
        });
      }
    }
  }
}

void KnownGround::add_own(TileRect plot, Tick now) {
  update(plot, now, [](KnownRow& row, uint32_t columns) { row.own |= columns; });
}

void KnownGround::remove_own(const Terrain& terrain, TileRect plot, Tick now) {
  update(plot, now, [&](KnownRow& row, uint32_t columns) {
    row.own &= ~columns;
    row.blocked &= ~columns;
    // It may have stood where a forest was burnt.
    row.opened |= columns & terrain.chunk({row.chunk_x, row.y >> chunk_shift}).originally_blocked(row.y & 31);
  });
}

void KnownGround::forget(TileRect area, Tick now) {
  update(area, now, [](KnownRow& row, uint32_t columns) {
    row.blocked &= ~columns;
    row.opened &= ~columns;
  });
}

void KnownGround::forget_unseen(TileRect area, Tick now) {
  update(area, now, [&](KnownRow& row, uint32_t columns) { row.blocked &= row.seen_at < now ? ~columns : ~0U; });
}

// What was seen open is kept: a unit that finds it closed reports so, but none would ever go to find it open.
void KnownGround::expire(Tick now) {
  for (KnownRow& row : rows) {
    if (now - row.seen_at > obstacle_memory_ticks) row.blocked = 0;
  }
  std::erase_if(rows, is_blank);
}

std::vector<ChunkOverlay> KnownGround::overlay(Tick seen_since) const {
  std::vector<ChunkOverlay> chunks;
  for (const KnownRow& row : rows) {
    const ChunkKey key = {row.chunk_x, row.y >> chunk_shift};
    if (chunks.empty() || chunks.back().key != key) chunks.push_back({key});
    chunks.back().blocked[row.y & 31] = (row.seen_at >= seen_since ? row.blocked : 0) | row.own;
    chunks.back().opened[row.y & 31] = row.opened;
  }
  return chunks;
}

void KnownRow::describe(Describe<KnownRow>& row) {
  row.field("chunk_x", &KnownRow::chunk_x).range(-1, max_world_tiles / chunk_tiles);
  row.field("y", &KnownRow::y).range(-chunk_tiles, max_world_tiles + chunk_tiles);
  row.field("blocked", &KnownRow::blocked);
  row.field("opened", &KnownRow::opened);
  row.field("own", &KnownRow::own);
  row.field("seen_at", &KnownRow::seen_at);
}

void KnownGround::describe(Describe<KnownGround>& ground) {
  ground.field("rows", &KnownGround::rows).at_most(most_known_rows);
  ground.field("changed_at", &KnownGround::changed_at);
}

}  // namespace frontier
