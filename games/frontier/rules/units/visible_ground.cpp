#include "frontier/rules/units/visible_ground.h"

#include <algorithm>
#include <cstdlib>

namespace frontier {

bool VisibleGround::clear_in_sight(Point from, Point to, int32_t half) const {
  const Point span = to - from;
  const int64_t whole = length(span);
  if (whole == 0) return true;
  const int32_t radius = radius_for(half);
  const int64_t aside = cross(span, eye_ - from) / whole;
  if (std::abs(aside) >= radius) return true;
  const int64_t abreast = dot(span, eye_ - from) / whole;
  const int64_t half_chord = floor_sqrt(static_cast<uint64_t>(square(radius) - aside * aside));
  const int64_t enter = std::max<int64_t>(abreast - half_chord, 0);
  const int64_t leave = std::min(abreast + half_chord, whole);
  const auto point = [&](int64_t along) {
    return from + Point{static_cast<int32_t>(span.x * along / whole), static_cast<int32_t>(span.y * along / whole)};
  };
  return enter > leave || ground_.clear_line(point(enter), point(leave), half);
}

}  // namespace frontier
