// The points that a player sees from, arranged so that asking about a crowd is cheap.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "myriad/fixed/point.h"

namespace myriad::protocol {

// The same answers as `Survey::sees`.
class SightSources {
 public:
  explicit SightSources(std::vector<Point> points) : points_(std::move(points)) {
    std::ranges::sort(points_, {}, place_of);
  }

  bool see(Point at, int32_t radius) {
    if (points_.empty()) return false;
    // Neighbours tend to be asked about together, and seen by the same eye.
    if (within(points_[last_], at, radius)) return true;
    for (int32_t band = band_of(at.y - radius); band <= band_of(at.y + radius); ++band) {
      auto eye = std::ranges::lower_bound(points_, std::pair(band, at.x - radius), {}, place_of);
      for (; eye != points_.end() && place_of(*eye) <= std::pair(band, at.x + radius); ++eye) {
        if (!within(*eye, at, radius)) continue;
        last_ = static_cast<size_t>(eye - points_.begin());
        return true;
      }
    }
    return false;
  }
  bool see(Point at, int32_t sight, bool veiled) { return see(at, veiled ? sight / 4 : sight); }

 private:
  static int32_t band_of(int32_t y) { return y >> (tile_shift + 3); }
  static std::pair<int32_t, int32_t> place_of(Point at) { return {band_of(at.y), at.x}; }

  std::vector<Point> points_;
  size_t last_ = 0;
};

}  // namespace myriad::protocol
