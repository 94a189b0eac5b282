#include <cmath>

#include "detour_mesh.h"
#include "myriad/fixed/random.h"
#include "myriad/nav/navigator.h"
#include "navigation.h"
#include "route_maps.h"

namespace myriad::bench {
namespace {

constexpr int32_t building_tiles = 3;

std::vector<TileRect> building_sites(const Terrain& terrain, size_t count) {
  Navigator navigator(terrain);
  Random random(1);
  std::vector<TileRect> sites;
  for (size_t tries = 0; sites.size() < count && tries < 1000 * count; ++tries) {
    const Point at{random.between(0, terrain.width() - 1), random.between(0, terrain.height() - 1)};
    if (!navigator.nearest_fit(tile_centre(at.x + 1, at.y + 1), building_tiles, 0)) continue;
    sites.push_back({at.x, at.y, building_tiles, building_tiles});
  }
  return sites;
}

}  // namespace

Report edit_benchmark(const Options& options) {
  Report report{.peer_name = "Recast and Detour",
                .unit = "microseconds an update (geometric mean over maps)",
                .ours = 1,
                .peer = 1};
  std::vector<RouteMap> maps = route_maps(options);
  for (RouteMap& map : maps) {
    Terrain& terrain = map.terrain;
    const std::vector<TileRect> sites = building_sites(terrain, options.brief ? 50 : 300);
    if (sites.empty()) continue;
    // Each contestant places and removes every building. Changing the tiles is the same for both, and is taken off.
    const auto editing = [&](const std::function<void(TileRect)>& update) {
      return [&terrain, &sites, update] {
        for (const TileRect site : sites) {
          for (const bool built : {true, false}) {
            terrain.set_built(site, built);
            update(site);
          }
        }
      };
    };
    DetourMesh detour(terrain);
    DetourMesh rough(terrain, chunk_tiles, Outline::rough);
    Navigator navigator(terrain);
    const auto catch_up = [&] { navigator.prepare({0, 0, terrain.width(), terrain.height()}, 0); };
    const std::vector<double> seconds = interleaved_medians(
        options.brief ? 3 : 5, {editing([](TileRect) {}), editing([&](TileRect site) { detour.rebuild(site); }),
                                catch_up, editing([&](TileRect site) { navigator.prepare(site, 0); }),
                                editing([&](TileRect site) { rough.rebuild(site); })});
    const double to_micro = 1e6 / static_cast<double>(2 * sites.size());
    const double peer = (seconds[1] - seconds[0]) * to_micro;
    const double ours = (seconds[3] - seconds[0]) * to_micro;
    report.cases.push_back({map.name,
                            {{"ratio", peer / ours},
                             {"ours_us", ours},
                             {"peer_us", peer},
                             {"rough_peer_us", (seconds[4] - seconds[0]) * to_micro},
                             {"changing_tiles_us", seconds[0] * to_micro}}});
    report.ours *= ours;
    report.peer *= peer;
  }
  report.ours = std::pow(report.ours, 1 / static_cast<double>(report.cases.size()));
  report.peer = std::pow(report.peer, 1 / static_cast<double>(report.cases.size()));
  report.ratio = report.peer / report.ours;
  return report;
}

}  // namespace myriad::bench
