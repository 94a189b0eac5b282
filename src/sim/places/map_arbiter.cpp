#include "sim/places/map_arbiter.h"

#include <algorithm>

#include "schema/inspect.h"
#include "sim/places/arbiter_lookup.h"
#include "sim/query/region_lookup.h"

namespace myriad {
namespace {

GroundLaid chunk_of_plan(const OpenMap& plan, const Chart& chart, ChunkKey key) {
  GroundLaid laid = {key, std::vector(size_t{chunk_tiles} * chunk_tiles, Tile(Ground::nothing).bits)};
  const int32_t left = key.x * chunk_tiles - tile_of(chart.origin.x);
  const int32_t top = key.y * chunk_tiles - tile_of(chart.origin.y);
  for (int32_t y = 0; y < std::min(chunk_tiles, plan.height - top); ++y) {
    std::copy_n(plan.tiles.begin() + ptrdiff_t{top + y} * plan.width + left, std::min(chunk_tiles, plan.width - left),
                laid.tiles.begin() + ptrdiff_t{y} * chunk_tiles);
  }
  return laid;
}

}  // namespace

bool MapArbiter::is_open_ground(Point at) const {
  const Chart* chart = atlas().at(at);
  if (chart == nullptr) return world_.terrain().contains(at) && tile_of(at.y) < world_.terrain().height();
  const Point inside = at - chart->origin;
  return chart->closed_at == 0 && Bounds{{}, {tiles(chart->width) - 1, tiles(chart->height) - 1}}.contains(inside);
}

void MapArbiter::open(Id keeper, const OpenMap& plan) {
  const Found found = survey_.find(keeper);
  if (found.head == nullptr) return;
  // Only a kind with a stowage says when it dies.
  const bool able = !world_.game().space && world_.game().kinds[found.kind].stowage != nullptr &&
                    atlas().kept_by(keeper) == nullptr && !first_fault(type_of<OpenMap>(), &plan) &&
                    std::ssize(plan.tiles) == ptrdiff_t{plan.width} * plan.height;
  const Chart* chart =
      able ? changed_atlas().add({keeper, {}, plan.width, plan.height, plan.tile_millimetres, 0, {}}, world_.terrain())
           : nullptr;
  if (chart == nullptr) return outbox_.send(keeper, Barred{keeper, Barred::Reason::no_map});
  for (const ChunkKey key : chunks_of(*chart)) outbox_.publish(chunk_of_plan(plan, *chart, key));
  outbox_.send(keeper, MapOpened{*chart});
}

void MapArbiter::close(Id keeper, bool unless_visited) {
  const Chart* chart = atlas().kept_by(keeper);
  if (chart == nullptr || chart->closed_at != 0) return;
  const auto is_visitor = [](Found found) { return found.head->owner != 0; };
  if (unless_visited && std::ranges::any_of(survey_.on_map(*chart), is_visitor)) return;
  const Head* outer = outermost_holder(survey_, keeper);
  Chart& closing = *std::ranges::find(changed_atlas().charts, keeper, &Chart::keeper);
  closing.closed_at = world_.tick();
  closing.outlet = outer != nullptr ? outer->at : Point{};
}

// A map outlasts its closing by the far delay, since a birth may be on its way there.
void MapArbiter::empty_closed_maps(const std::function<void(Found, Point outlet)>& evict) {
  std::vector<Chart> closed;
  std::ranges::copy_if(atlas().charts, std::back_inserter(closed),
                       [](const Chart& chart) { return chart.closed_at != 0; });
  for (const Chart& chart : closed) {
    for (const Found found : survey_.on_map(chart)) evict(found, chart.outlet);
    const auto empties_onto_it = [&](const Chart& other) {
      const Chart* below = atlas().at(other.outlet);
      return below != nullptr && below->keeper == chart.keeper;
    };
    const auto is_occupied = [](const RegionState* region) { return region->population() != 0; };
    if (world_.tick() <= chart.closed_at + world_.game().far_delay || std::ranges::any_of(closed, empties_onto_it) ||
        std::ranges::any_of(regions_of(survey_, chart), is_occupied))
      continue;
    for (const ChunkKey key : chunks_of(chart)) outbox_.publish({key, {}});
    std::erase_if(changed_atlas().charts, [&](const Chart& other) { return other.keeper == chart.keeper; });
    outbox_.send(chart.keeper, MapClosed{});
  }
}

}  // namespace myriad
