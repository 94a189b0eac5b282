#include "sim/places/places.h"

#include <algorithm>
#include <tuple>

#include "myriad/game.h"

namespace myriad {
namespace {

// Each map has a square lot. Its margin keeps a client that knows one map's regions from the ground of any other.
constexpr int32_t lot_margin_tiles = 2 * chunk_tiles;
constexpr int32_t lot_tiles = widest_inner_map + 2 * lot_margin_tiles;
constexpr int32_t lots_per_row = Terrain::inner_width / lot_tiles;
constexpr int32_t longest_tile_millimetres = 1'000'000'000;

bool lies_before(Point a, Point b) { return std::tie(a.y, a.x) < std::tie(b.y, b.x); }

// No rule or command can send one, and only its recipient's owner is told.
template <class Event>
void describe_engine_event(Describe<Event>& event, std::string_view name) {
  event.name(name);
  event.sent_by({});
  event.secret();
}

template <class AnyChart>
void describe_chart_fields(Describe<AnyChart>& chart) {
  chart.field("keeper", &Chart::keeper);
  chart.field("origin", &Chart::origin);
  chart.field("width", &Chart::width).range(0, widest_inner_map);
  chart.field("height", &Chart::height).range(0, widest_inner_map);
  chart.field("tile_millimetres", &Chart::tile_millimetres).range(1, longest_tile_millimetres);
}

}  // namespace

const Chart* Atlas::at(Point point) const {
  // The last row of lots that starts at or above the point, then the last lot in it that starts at or left of it.
  const Point shifted = point + Point{tiles(lot_margin_tiles), tiles(lot_margin_tiles)};
  auto after = std::ranges::upper_bound(charts, Point{INT32_MAX, shifted.y}, lies_before, &Chart::origin);
  if (after == charts.begin()) return nullptr;
  after = std::ranges::upper_bound(charts, Point{shifted.x, std::prev(after)->origin.y}, lies_before, &Chart::origin);
  if (after == charts.begin()) return nullptr;
  const Chart& chart = *std::prev(after);
  const Point inside = shifted - chart.origin;
  return inside.x >= 0 && inside.x < tiles(lot_tiles) && inside.y < tiles(lot_tiles) ? &chart : nullptr;
}

const Chart* Atlas::kept_by(Id keeper) const {
  const auto found = std::ranges::find(charts, keeper, &Chart::keeper);
  return found == charts.end() ? nullptr : &*found;
}

const Chart* Atlas::add(Chart chart, const Terrain& terrain) {
  const int32_t rows = std::max(max_world_tiles - terrain.first_inner_row(), 0) / lot_tiles;
  const uint64_t lots = std::min<uint64_t>(most_inner_maps, uint64_t{lots_per_row} * static_cast<uint64_t>(rows));
  // The first free lot would tell a visitor how many maps are open.
  for (uint64_t tries = 0; tries < lots; ++tries) {
    const auto lot = static_cast<int32_t>((scramble(raw(chart.keeper)) % lots + tries) % lots);
    const int32_t top = terrain.first_inner_row() + lot / lots_per_row * lot_tiles;
    chart.origin = {tiles(lot % lots_per_row * lot_tiles + lot_margin_tiles), tiles(top + lot_margin_tiles)};
    const auto next = std::ranges::lower_bound(charts, chart.origin, lies_before, &Chart::origin);
    if (next == charts.end() || next->origin != chart.origin) return &*charts.insert(next, chart);
  }
  return nullptr;
}

TileRect chunks_around(const Chart& chart) {
  const ChunkKey first =
      chunk_of_tile(tile_of(chart.origin.x) - lot_margin_tiles, tile_of(chart.origin.y) - lot_margin_tiles);
  return {first.x, first.y, lot_tiles / chunk_tiles, lot_tiles / chunk_tiles};
}

std::vector<ChunkKey> chunks_of(const Chart& chart) {
  std::vector<ChunkKey> keys;
  for (int32_t y = 0; y < chart.height; y += chunk_tiles) {
    for (int32_t x = 0; x < chart.width; x += chunk_tiles)
      keys.push_back(chunk_of_tile(tile_of(chart.origin.x) + x, tile_of(chart.origin.y) + y));
  }
  return keys;
}

void Passage::describe(Describe<Passage>& passage) {
  passage.field("way", &Passage::way).choices({"into", "out", "onto"});
  passage.field("what", &Passage::what);
  passage.field("from", &Passage::from);
  passage.field("to", &Passage::to);
  passage.field("at", &Passage::at);
}

void Transfer::describe(Describe<Transfer>& transfer) {
  transfer.name("transfer");
  transfer.field("passages", &Transfer::passages).at_most(most_passages);
  transfer.field("asker", &Transfer::asker).range(0, last_player);
}

void Moved::describe(Describe<Moved>& moved) {
  describe_engine_event(moved, "moved");
  moved.field("what", &Moved::what);
  moved.field("from", &Moved::from);
  moved.field("to", &Moved::to);
  moved.field("at", &Moved::at);
  moved.field("evicted", &Moved::evicted);
}

void Barred::describe(Describe<Barred>& barred) {
  describe_engine_event(barred, "barred");
  barred.field("what", &Barred::what);
  barred.field("reason", &Barred::reason)
      .choices({"gone", "elsewhere", "no_such_place", "full", "cycle", "too_deep", "no_map"});
}

void Chart::describe(Describe<Chart>& chart) {
  describe_chart_fields(chart);
  chart.field("closed_at", &Chart::closed_at);
  chart.field("outlet", &Chart::outlet);
}

void Atlas::describe(Describe<Atlas>& atlas) {
  atlas.name("atlas");
  atlas.field("charts", &Atlas::charts).at_most(most_inner_maps);
}

void OpenMap::describe(Describe<OpenMap>& plan) {
  plan.name("open_map");
  plan.sent_by({Sender::entity});
  plan.field("width", &OpenMap::width).range(1, widest_inner_map);
  plan.field("height", &OpenMap::height).range(1, widest_inner_map);
  plan.field("tile_millimetres", &OpenMap::tile_millimetres).range(1, longest_tile_millimetres);
  plan.field("tiles", &OpenMap::tiles).at_most(size_t{widest_inner_map} * widest_inner_map);
}

void CloseMap::describe(Describe<CloseMap>& close) {
  close.name("close_map");
  close.sent_by({Sender::entity});
  close.field("unless_visited", &CloseMap::unless_visited);
}

void MapOpened::describe(Describe<MapOpened>& opened) {
  describe_engine_event(opened, "map_opened");
  describe_chart_fields(opened);
}

void MapClosed::describe(Describe<MapClosed>& closed) { describe_engine_event(closed, "map_closed"); }

void Vacated::describe(Describe<Vacated>& vacated) { describe_engine_event(vacated, "vacated"); }

void GroundLaid::describe(Describe<GroundLaid>& laid) {
  laid.name("ground_laid");
  laid.sent_by({});
  laid.field("x", &GroundLaid::x).range(0, max_world_tiles / chunk_tiles - 1);
  laid.field("y", &GroundLaid::y).range(0, max_world_tiles / chunk_tiles - 1);
  laid.field("tiles", &GroundLaid::tiles).at_most(size_t{chunk_tiles} * chunk_tiles);
}

}  // namespace myriad
