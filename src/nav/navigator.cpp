#include "nav/navigator.h"

#include <algorithm>
#include <map>
#include <set>

#include "nav/cells.h"
#include "nav/obstacles.h"

namespace myriad {

struct Navigator::State {
  const Terrain& terrain;
  nav::Obstacles obstacles{terrain};
  uint64_t revision = terrain.revision();

  void catch_up() {
    if (revision == terrain.revision()) return;
    if (const auto changed = terrain.changed_since(revision)) {
      for (const ChunkKey key : *changed) obstacles.forget(key);
    } else {
      obstacles.forget_all();
    }
    revision = terrain.revision();
  }
};

Navigator::Navigator(const Terrain& terrain) : state_(new State{terrain}) {}
Navigator::~Navigator() = default;

Route Navigator::find(const RouteRequest& request) {
  const int32_t size = request.size;
  if (clear_line(request.from, request.to, size)) return {{request.from, request.to}, RouteEnd::reached, 1};
  const std::optional<Point> fit = nearest_fit(request.from, size, 64);
  if (!fit) return {{request.from, request.from}, RouteEnd::unreachable, 1};
  const auto centre = [&](Point at) { return nav::cell_centre(at - nav::cell_offset(size)) + nav::cell_offset(size); };
  const Point start = centre(*fit);
  const Point goal = centre(nearest_fit(request.to, size, 64).value_or(request.to));
  Route route{{}, RouteEnd::unreachable, 0};
  std::map<Point, Point> parents{{start, start}};
  std::set<std::tuple<int32_t, int32_t, Point>> open{{0, 0, start}};
  Point best = start;
  while (!open.empty() && best != goal) {
    const auto [estimate, cost, at] = *open.begin();
    open.erase(open.begin());
    if (at == goal || distance_squared(at, goal) < distance_squared(best, goal)) best = at;
    if (++route.work >= request.most_work) {
      route.end = RouteEnd::out_of_work;
      break;
    }
    for (const Point step : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}}) {
      const Point next = at + step * steps_per_tile;
      if (!state_->obstacles.fits(next, footprint_half(size)) || !parents.emplace(next, at).second) continue;
      open.emplace(cost + 2 * distance(next, goal), cost + steps_per_tile, next);
    }
  }
  std::vector<Point> cells;
  if (best == goal && clear_line(goal, request.to, size)) {
    route.end = RouteEnd::reached;
    cells.push_back(request.to);
  }
  for (cells.push_back(best); cells.back() != start;) cells.push_back(parents[cells.back()]);
  std::reverse(cells.begin(), cells.end());
  route.points = {request.from};
  for (size_t index = 0; index + 1 < cells.size(); ++index) {
    if (!clear_line(route.points.back(), cells[index + 1], size)) route.points.push_back(cells[index]);
  }
  route.points.push_back(cells.back());
  return route;
}

bool Navigator::clear_line(Point from, Point to, int32_t size) {
  state_->catch_up();
  return state_->obstacles.clear_line(from, to, footprint_half(size));
}

std::optional<Point> Navigator::nearest_fit(Point near, int32_t size, int32_t radius_tiles) {
  state_->catch_up();
  if (state_->obstacles.fits(near, footprint_half(size))) return near;
  return state_->obstacles.nearest_cell(near, size, radius_tiles);
}

}  // namespace myriad
