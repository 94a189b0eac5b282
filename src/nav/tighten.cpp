#include "nav/tighten.h"

#include <algorithm>
#include <limits>

namespace myriad::nav {
namespace {

constexpr uint32_t corners_per_work = 32;

// The triangle that a way would sweep if its middle point were let go.
class Bend {
 public:
  Bend(Point from, Point middle, Point to)
      : from_(from), middle_(middle), to_(to), turn_(cross(middle - from, to - middle) > 0 ? 1 : -1) {}

  bool straight() const { return cross(middle_ - from_, to_ - middle_) == 0; }

  // A corner on the way itself counts if its obstacle is on the inner side.
  bool catches(Point corner, Point inward) const {
    const int64_t first = cross((middle_ - from_) * turn_, corner - from_);
    const int64_t second = cross((to_ - middle_) * turn_, corner - middle_);
    const int64_t chord = cross((from_ - to_) * turn_, corner - to_);
    if ((first | second | (chord - 1)) < 0) return false;
    return (first > 0 || cross(middle_ - from_, inward) * turn_ > 0) &&
           (second > 0 || cross(to_ - middle_, inward) * turn_ > 0);
  }

  // Returns the work done.
  uint32_t collect(MeshCache& meshes, std::vector<Waypoint>& caught) const {
    caught.clear();
    uint32_t work = 0;
    const Point chord = (from_ - to_) * turn_;
    const auto middle_height = static_cast<uint64_t>(cross(chord, middle_ - to_));
    const int32_t top = std::min({from_.y, middle_.y, to_.y});
    const int32_t bottom = std::max({from_.y, middle_.y, to_.y});
    for (int32_t row = chunk_holding({0, top}).y; row <= chunk_holding({0, bottom}).y; ++row) {
      const int32_t row_top = tiles(row * chunk_tiles);
      const auto [left, right] = columns(row_top, row_top + tiles(chunk_cells));
      for (int32_t column = chunk_holding({left, 0}).x; column <= chunk_holding({right, 0}).x; ++column) {
        const ChunkMesh& chunk = meshes.at({column, row});
        const std::span<const Spot> corners = chunk.corners_between(top, bottom);
        const int64_t origin_height = cross(chord, chunk.origin() - to_);
        for (const Spot& corner : corners) {
          // Most corners are not even in the strip between the chord and the middle point.
          if (static_cast<uint64_t>(origin_height + cross(chord, corner.at())) > middle_height) continue;
          const Point at = chunk.origin() + corner.at();
          if (catches(at, corner.inward())) caught.push_back({at, corner.inward()});
        }
        work += 1 + static_cast<uint32_t>(corners.size()) / corners_per_work;
      }
    }
    return work;
  }

  // Appends the convex hull of the caught corners, between the two ends.
  void wrap(const std::vector<Waypoint>& caught, std::vector<Waypoint>& way) const {
    for (Point at = from_;; at = way.back().at) {
      Waypoint next{to_};
      for (const Waypoint& corner : caught) {
        const int64_t inside = cross(next.at - at, corner.at - at) * turn_;
        if (inside < 0 || (inside == 0 && dot(corner.at - next.at, next.at - at) > 0)) next = corner;
      }
      if (next.at == to_) return;
      way.push_back(next);
    }
  }

 private:
  // How far west and east the triangle reaches between two heights, or a step further.
  std::pair<int32_t, int32_t> columns(int32_t top, int32_t bottom) const {
    int32_t left = std::numeric_limits<int32_t>::max();
    int32_t right = 0;
    for (auto [high, low] : {std::pair{from_, middle_}, {middle_, to_}, {to_, from_}}) {
      if (high.y > low.y) std::swap(high, low);
      if (low.y < top || high.y > bottom) continue;
      const auto x_at = [a = high, b = low](int32_t y) {
        return a.x + static_cast<int32_t>(int64_t{b.x - a.x} * (y - a.y) / (b.y - a.y));
      };
      const int32_t enters = high.y < top ? x_at(top) : high.x;
      const int32_t leaves = low.y > bottom ? x_at(bottom) : low.x;
      left = std::min({left, enters - 1, leaves - 1});
      right = std::max({right, enters + 1, leaves + 1});
    }
    return {left, right};
  }

  Point from_;
  Point middle_;
  Point to_;
  int32_t turn_;
};

}  // namespace

void Tightener::tighten(MeshCache& meshes, std::vector<Waypoint>& way, uint32_t until_work, uint32_t& work) {
  for (bool changed = way.size() > 2; changed && work < until_work;) {
    changed = false;
    tighter_.assign(1, way.front());
    // A pass lets go of every other point at most, so that a long straight is halved and not walked again and again.
    bool resting = false;
    for (size_t index = 1; index + 1 < way.size(); ++index) {
      const Waypoint& middle = way[index];
      const Bend bend(tighter_.back().at, middle.at, way[index + 1].at);
      if (resting || work >= until_work || bend.catches(middle.at, middle.inward)) {
        tighter_.push_back(middle);
        resting = false;
        continue;
      }
      changed = true;
      if (bend.straight()) continue;
      work += bend.collect(meshes, caught_);
      bend.wrap(caught_, tighter_);
      resting = true;
    }
    tighter_.push_back(way.back());
    way.swap(tighter_);
    work += static_cast<uint32_t>(way.size()) / corners_per_work;
  }
}

}  // namespace myriad::nav
