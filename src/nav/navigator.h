// Any-angle routes over a terrain. An answer depends on the request and the tiles alone, never on what is cached.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "fixed/point.h"
#include "terrain/terrain.h"

namespace myriad {

inline constexpr uint32_t default_route_work = 200'000;

struct RouteRequest {
  Point from;
  Point to;
  int32_t size = 1;  // See footprint.h.
  uint32_t most_work = default_route_work;
};

enum class RouteEnd : uint8_t {
  reached,      // It ends at the goal.
  unreachable,  // There is no way to the goal: it ends at the nearest point that can be reached.
  out_of_work,  // It ends at the most promising point found; ask again from there.
};

struct Route {
  std::vector<Point> points;  // From the start to the end, both included.
  RouteEnd end = RouteEnd::reached;
  uint32_t work = 0;  // Counted as if every cache were cold.
};

// Holds caches and scratch space, so each thread needs its own. It notices edits to the terrain by itself.
class Navigator {
 public:
  explicit Navigator(const Terrain& terrain);
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;
  ~Navigator();

  Route find(const RouteRequest& request);
  // Whether a unit can walk straight from one point to the other.
  bool clear_line(Point from, Point to, int32_t size);
  // The nearest point within the radius where a unit fits, reachable or not.
  std::optional<Point> nearest_fit(Point near, int32_t size, int32_t radius_tiles);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace myriad
