// Any-angle routes over a terrain. An answer depends on the request and the tiles alone, never on what is cached.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "myriad/fixed/point.h"
#include "myriad/terrain/terrain.h"

namespace myriad {

inline constexpr uint32_t default_route_work = 200'000;
inline constexpr int32_t most_fit_radius_tiles = 1024;
inline constexpr size_t default_mesh_bytes = size_t{96} << 20U;

// What to find a path for.
struct RouteRequest {
  Point from;
  Point to;
  int32_t size = 1;                         // See footprint.h.
  uint32_t most_work = default_route_work;  // A step that has begun is finished, so `work` may end a little higher.
};

// How a search ended.
enum class RouteEnd : uint8_t {
  reached,      // It ends at the goal.
  unreachable,  // There is no way to the goal: it ends at the nearest point that can be reached.
  out_of_work,  // It ends at the most promising point found; ask again from there.
};

// A path, as the corners that it turns at.
struct Route {
  std::vector<Point> points;  // From the start to the end, both included: two at least.
  RouteEnd end = RouteEnd::reached;
  uint32_t work = 0;  // What the search visited, whether or not it was cached.
};

// How one chunk is taken to differ from the original map. A tile that is in both sets is blocked.
struct ChunkOverlay {
  ChunkKey key;
  ChunkBits blocked{};
  ChunkBits opened{};

  bool operator==(const ChunkOverlay&) const = default;
};

// Holds caches and scratch space, so each thread needs its own. It notices edits to the terrain by itself.
class Navigator {
 public:
  explicit Navigator(const Terrain& terrain, size_t most_mesh_bytes = default_mesh_bytes);
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;
  ~Navigator();

  // Finds a path, or as much of one as it can.
  Route find(const RouteRequest& request);
  // Whether a unit can walk straight from one point to the other.
  bool clear_line(Point from, Point to, int32_t size);
  // The point itself if a unit fits there, or else the nearest within the radius where it stands squarely on open
  // tiles, reachable or not.
  std::optional<Point> nearest_fit(Point near, int32_t size, int32_t radius_tiles);

  // A navigator that sees none of the terrain's edits, but the original map with this overlay: what one player knows,
  // say. It is the same object each time, and keeps a copy of the overlay until the next call. Of two entries for one
  // chunk, the first counts.
  Navigator& with_overlay(std::span<const ChunkOverlay> overlay);

  // Makes now everything that depends on these tiles, which later requests would make as they need it.
  void prepare(TileRect area, int32_t size);
  // The size of its cache of navmeshes. The navigator for overlays has its own, with the same limit.
  size_t mesh_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace myriad
