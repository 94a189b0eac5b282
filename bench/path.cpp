#include <DetourNavMeshQuery.h>

#include <cmath>
#include <limits>

#include "../tests/support/made_maps.h"
#include "detour_mesh.h"
#include "myriad/nav/navigator.h"
#include "navigation.h"
#include "route_maps.h"

namespace myriad::bench {
namespace {

constexpr double micro = 1e6;
constexpr double milli = 1e3;

struct Totals {
  double tiles = 0;
  double unfinished = 0;
};

class DetourRouter {
 public:
  DetourRouter(const Terrain& terrain, int32_t tile_side, Outline outline) : mesh_(terrain, tile_side, outline) {
    query_->init(&mesh_.mesh(), most_nodes);
  }

  void route(Point from, Point to, Totals& totals) {
    const std::array<float, 3> start = detour_position(from);
    const std::array<float, 3> goal = detour_position(to);
    const std::array<float, 3> reach{0.25F, 2, 0.25F};
    dtPolyRef first = 0;
    dtPolyRef last = 0;
    query_->findNearestPoly(start.data(), reach.data(), &filter_, &first, nullptr);
    query_->findNearestPoly(goal.data(), reach.data(), &filter_, &last, nullptr);
    int polygons = 0;
    query_->findPath(first, last, start.data(), goal.data(), &filter_, corridor_.data(), &polygons, most_nodes);
    if (polygons == 0 || corridor_[polygons - 1] != last) ++totals.unfinished;
    int count = 0;
    query_->findStraightPath(start.data(), goal.data(), corridor_.data(), polygons, points_.data(), nullptr, nullptr,
                             &count, most_nodes);
    for (size_t at = 3; at < 3 * static_cast<size_t>(count); at += 3) {
      const float across = points_[at] - points_[at - 3];
      const float down = points_[at + 2] - points_[at - 1];
      totals.tiles += std::sqrt(across * across + down * down);
    }
  }

 private:
  static constexpr int most_nodes = 65535;

  DetourMesh mesh_;
  std::unique_ptr<dtNavMeshQuery, void (*)(dtNavMeshQuery*)> query_{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
  dtQueryFilter filter_;
  std::vector<dtPolyRef> corridor_ = std::vector<dtPolyRef>(most_nodes);
  std::vector<float> points_ = std::vector<float>(size_t{3} * most_nodes);
};

struct Rates {
  double ours = 0;
  double peer = 0;
  double rough_peer = 0;
};

// Both meshes are ready beforehand. Detour runs with several sizes of tile, and its quickest counts.
Rates compare_on(const RouteMap& map, const Options& options, Report& report) {
  constexpr std::array<int32_t, 3> tile_sides{32, 64, 128};
  const size_t stride = options.brief ? map.problems.size() / 100 + 1 : 1;
  std::vector<std::pair<Point, Point>> ends;
  double eight_way_tiles = 0;
  for (size_t row = 0; row < map.problems.size(); row += stride) {
    const RouteProblem& problem = map.problems[row];
    ends.emplace_back(tile_centre(problem.start_x, problem.start_y), tile_centre(problem.goal_x, problem.goal_y));
    eight_way_tiles += problem.shortest;
  }

  Navigator navigator(map.terrain);
  navigator.prepare({0, 0, map.terrain.width(), map.terrain.height()}, 0);
  std::array<Totals, 1 + 2 * tile_sides.size()> totals;
  std::vector<std::function<void()>> contestants{[&] {
    totals[0] = {};
    for (const auto& [from, to] : ends) {
      const Route route = navigator.find({from, to, 0, std::numeric_limits<uint32_t>::max()});
      totals[0].tiles += testing::length_in_tiles(route.points);
      if (route.end != RouteEnd::reached) ++totals[0].unfinished;
    }
  }};
  for (const Outline outline : {Outline::exact, Outline::rough}) {
    for (const int32_t side : tile_sides) {
      const auto router = std::make_shared<DetourRouter>(map.terrain, side, outline);
      contestants.emplace_back([&ends, &sum = totals[contestants.size()], router] {
        sum = {};
        for (const auto& [from, to] : ends) router->route(from, to, sum);
      });
    }
  }
  const std::vector<double> seconds = interleaved_medians(options.brief ? 3 : 5, contestants);
  const auto best_from = [&](size_t first) {
    size_t best = first;
    for (size_t index = first; index < first + tile_sides.size(); ++index) {
      if (std::pair(totals[index].unfinished, seconds[index]) < std::pair(totals[best].unfinished, seconds[best]))
        best = index;
    }
    return best;
  };
  const size_t best = best_from(1);
  const size_t rough = best_from(1 + tile_sides.size());
  const auto count = static_cast<double>(ends.size());
  report.cases.push_back({map.name,
                          {{"routes", count},
                           {"ratio", seconds[best] / seconds[0]},
                           {"ours_us", seconds[0] / count * micro},
                           {"peer_us", seconds[best] / count * micro},
                           {"ours_mean_length", totals[0].tiles / count},
                           {"peer_mean_length", totals[best].tiles / count},
                           {"eight_way_mean_length", eight_way_tiles / count},
                           {"ours_unfinished", totals[0].unfinished},
                           {"peer_unfinished", totals[best].unfinished},
                           {"peer_tile_side", tile_sides[best - 1]},
                           {"rough_peer_us", seconds[rough] / count * micro},
                           {"rough_peer_unfinished", totals[rough].unfinished}}});
  return {count / seconds[0], count / seconds[best], count / seconds[rough]};
}

// Means over the requests: with nothing made yet, with the land made but no mesh, and with both.
Case cold_and_warm(const std::string& name, const TerrainSpec& spec, const std::vector<RouteRequest>& requests,
                   int trials) {
  std::optional<Terrain> terrain;
  std::optional<Navigator> navigator;
  std::vector<Route> routes(requests.size());
  const auto run = [&] {
    for (size_t index = 0; index < requests.size(); ++index) routes[index] = navigator->find(requests[index]);
  };
  const auto drop_meshes = [&] { navigator.emplace(*terrain); };
  const auto drop_all = [&] {
    terrain.emplace(spec);
    drop_meshes();
  };
  const std::vector<double> seconds = interleaved_medians(trials, {drop_all, run, drop_meshes, run, run});
  double work = 0;
  double waypoints = 0;
  double walked = 0;
  double straight = 0;
  double out_of_work = 0;
  for (const Route& route : routes) {
    work += route.work;
    waypoints += static_cast<double>(route.points.size() - 1);
    walked += testing::length_in_tiles(route.points);
    straight += testing::length_in_tiles({route.points.front(), route.points.back()});
    if (route.end == RouteEnd::out_of_work) ++out_of_work;
  }
  const auto count = static_cast<double>(requests.size());
  return {name,
          {{"cold_ms", seconds[1] / count * milli},
           {"cold_mesh_ms", seconds[3] / count * milli},
           {"warm_ms", seconds[4] / count * milli},
           {"work", work / count},
           {"legs", waypoints / count},
           {"length_over_straight", walked / straight},
           {"out_of_work", out_of_work},
           {"mesh_megabytes", static_cast<double>(navigator->mesh_bytes()) / micro}}};
}

// Goals fall where they may, as a player's do: some are in lakes and forests.
std::vector<RouteRequest> marches(const TerrainSpec& spec, size_t count) {
  const Terrain terrain(spec);
  Random random(1);
  std::vector<RouteRequest> requests;
  while (requests.size() < count) {
    const Point from = tile_centre(random.between(256, spec.width - 257), random.between(256, spec.height - 257));
    const Point heading{random.between(-999, 999), random.between(-999, 999)};
    const Point to = from + with_length(heading, tiles(random.between(64, 256)));
    if (!terrain.blocked(tile_of(from.x), tile_of(from.y))) requests.push_back({from, to});
  }
  return requests;
}

}  // namespace

Report path_benchmark(const Options& options) {
  Report report{.peer_name = "Detour", .unit = "routes a second (geometric mean over maps)", .ours = 1, .peer = 1};
  const std::vector<RouteMap> maps = route_maps(options);
  double rough_peer = 1;
  for (const RouteMap& map : maps) {
    const Rates rates = compare_on(map, options, report);
    report.ours *= std::pow(rates.ours, 1 / static_cast<double>(maps.size()));
    report.peer *= std::pow(rates.peer, 1 / static_cast<double>(maps.size()));
    rough_peer *= std::pow(rates.rough_peer, 1 / static_cast<double>(maps.size()));
  }
  report.ratio = report.ours / report.peer;
  report.figures.emplace_back("ratio_to_rough_mesh", report.ours / rough_peer);

  const int trials = options.brief ? 1 : 5;
  report.cases.push_back(cold_and_warm("corner to corner of 16,384 tiles", {16'384, 16'384, true, 1},
                                       {{tile_centre(100, 100), tile_centre(16'283, 16'283)}}, trials));
  const TerrainSpec world{4096, 4096, true, 1};
  report.cases.push_back(cold_and_warm("marches of 64 to 256 tiles", world, marches(world, 200), trials));
  return report;
}

}  // namespace myriad::bench
