#include "nav/route_finder.h"

#include <algorithm>

#include "nav/quick_length.h"
#include "nav/simplify_path.h"

namespace myriad::nav {
namespace {

constexpr int32_t way_out_tiles = 64;
// A blocked goal is first replaced by the nearest open cell this close, in the hope that it can be reached.
constexpr int32_t shore_tiles = 16;
constexpr uint32_t far_steps = tiles(2048);

// In 64ths; see GateSearch. A way through gates is a little longer than a straight one, so the first few 64ths are
// free. Units and far goals trade some length for a much narrower search.
uint32_t haste(int32_t size, uint32_t distance) {
  if (distance > far_steps) return 96;
  return size == 0 ? 67 : 72;
}

}  // namespace

bool RouteFinder::walk_straight(Point from, Point to) {
  const uint32_t cost = line_work(from, to);
  if (cost > std::max(most_work_ / 2, 1U)) return false;
  work_ += cost;
  return obstacles_.clear_line(from, to, size_ == 0 ? 1 : footprint_half(size_));
}

std::optional<Point> RouteFinder::nearest_cell(Point near, int32_t radius_tiles) {
  if (obstacles_.fits(near, footprint_half(size_))) return cell_centre(near - cell_offset(size_));
  const std::optional<Point> found = obstacles_.nearest_cell(near, size_, radius_tiles);
  work_ += 2 + static_cast<uint32_t>(found ? tile_of(distance(near, *found)) : radius_tiles);
  if (!found) return std::nullopt;
  return *found - cell_offset(size_);
}

bool RouteFinder::search(MeshCache& meshes, const Place& start, Point goal) {
  // The rest is for straightening.
  const uint32_t limit = most_work_ - most_work_ / 4;
  const auto after = [&](uint64_t more) { return static_cast<uint32_t>(std::min<uint64_t>(work_ + more, limit)); };
  const uint32_t distance = quick_length(goal - start.at);
  std::optional<Point> target = nearest_cell(goal + cell_offset(size_), shore_tiles);
  const auto begin = [&] {
    const Place end = target ? meshes.place(*target) : Place{goal};
    gates_.begin(meshes, start, end, haste(size_, quick_length(end.at - start.at)), work_);
  };
  begin();

  // Most goals can be reached, so the islands are asked only when the search takes long, and then with growing effort.
  const TileRect extent = terrain_.extent_at(tile_of(start.at.y));
  const ChunkKey last_chunk = chunk_of_tile(extent.width - 1, extent.y + extent.height - 1);
  for (uint64_t patience = 96 + distance / tiles(1);; patience *= 4) {
    if (target) gates_.advance(after(patience), work_);
    if (gates_.has_way() || work_ >= limit) break;
    const bool hopeless = !target || gates_.over();
    const uint32_t until = after(hopeless ? limit / 2 + 1 : 128 + patience / 8);
    const std::optional<Point> reachable = islands_.nearest_reachable(meshes, last_chunk, start, goal, until, work_);
    if (!reachable && !hopeless) continue;
    if (reachable != target) {
      target = reachable;
      begin();
    }
    break;
  }
  gates_.advance(limit, work_);
  gates_.trace(way_);
  return gates_.has_way();
}

// Whether a position among cells is as far from closed ones as planned lines are.
bool RouteFinder::keeps_margin(Point at) {
  return obstacles_.fits(at + cell_offset(size_), cell_offset(size_).x + cell_margin(size_));
}

std::vector<Point> RouteFinder::finish(MeshCache& meshes, Point from, std::optional<Point> to) {
  const Point offset = cell_offset(size_);
  tightener_.tighten(meshes, way_, most_work_, work_);
  shortcuts_.improve(obstacles_, size_, way_, most_work_, work_);
  // So far the way joins the centres of two cells. An end that is too near a wall keeps its centre as a waypoint.
  const size_t between_centres = way_.size();
  if (from - offset != way_.front().at && keeps_margin(from - offset)) way_.insert(way_.begin(), {from - offset});
  if (to && *to - offset != way_.back().at && keeps_margin(*to - offset)) way_.push_back({*to - offset});
  if (way_.size() != between_centres) tightener_.tighten(meshes, way_, most_work_, work_);

  std::vector<Point> points;
  points.reserve(way_.size() + 2);
  points.push_back(from);
  for (const Waypoint& waypoint : way_) {
    // One step further from its obstacle, a corner is the centre of a cell.
    const Point at = waypoint.at + offset - (size_ == 0 ? Point{} : waypoint.inward);
    if (at != points.back()) points.push_back(at);
  }
  if (points.size() == 1 || (to && *to != points.back())) points.push_back(to.value_or(from));
  if (size_ != 0) simplify_path(obstacles_, footprint_half(size_), points, most_work_, work_);
  return points;
}

Route RouteFinder::find(const RouteRequest& request, MeshCache& meshes) {
  size_ = request.size;
  most_work_ = std::min(request.most_work, no_way);
  work_ = 0;
  const Point from = near_map(request.from);
  const Point to = near_map(request.to);
  if (walk_straight(from, to)) return {{from, to}, RouteEnd::reached, work_};

  const Point offset = cell_offset(size_);
  const std::optional<Point> start = nearest_cell(from, way_out_tiles);
  if (!start) return {{request.from, request.from}, RouteEnd::unreachable, work_};
  const bool found = search(meshes, meshes.place(*start), to - offset);
  const bool reached =
      found && way_.back().at == cell_centre(to - offset) && obstacles_.fits(to, footprint_half(size_));

  const bool start_fits = obstacles_.fits(from, footprint_half(size_));
  Route route{finish(meshes, start_fits ? from : *start + offset, reached ? std::optional(to) : std::nullopt)};
  if (!start_fits) {
    if (route.points.front() == route.points.back()) route.points.pop_back();
    route.points.insert(route.points.begin(), from);
  }
  if (!reached) route.end = found ? RouteEnd::unreachable : RouteEnd::out_of_work;
  route.work = work_;
  return route;
}

}  // namespace myriad::nav
