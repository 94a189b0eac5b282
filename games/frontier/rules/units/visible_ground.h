// The ground within a circle of sight. No answer depends on a tile whose centre is outside it.
#pragma once

#include <cstdint>

#include "frontier/rules/constants.h"

namespace frontier {

class VisibleGround {
 public:
  VisibleGround(const GroundWindow& ground, Point eye, int32_t radius) : ground_(ground), eye_(eye), radius_(radius) {}

  // Whether every tile under a footprint of this half-width is in sight.
  bool covers(Point at, int32_t half) const { return within(eye_, at, radius_for(half)); }

  // What is out of sight is taken to be clear.
  bool clear_line(Point from, Point to, int32_t half) const {
    return covers(from, half) && covers(to, half) ? ground_.clear_line(from, to, half) : clear_in_sight(from, to, half);
  }
  bool clear_line_to(Point to, int32_t half) const {
    return ground_.clear_line(eye_, eye_ + at_most(to - eye_, radius_for(half)), half);
  }

 private:
  // A footprint's corner may touch a tile's corner. Three halves is the root of two, with room for rounding.
  int32_t radius_for(int32_t half) const { return radius_ - (half + steps_per_tile / 2) * 3 / 2; }
  bool clear_in_sight(Point from, Point to, int32_t half) const;

  const GroundWindow& ground_;
  Point eye_;
  int32_t radius_;
};

}  // namespace frontier
