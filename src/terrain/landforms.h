// Where the generator's rivers, lakes, plateaus and boulders lie, before noise bends them.
//
// The plane is cut into districts. A wet one drains into its lowest wet neighbour, so rivers form trees and enclose
// nothing. Every other landform is a union of discs around one point and keeps clear of its district's edge, so it
// has no holes and touches no other. Passes run straight out from that point.
#pragma once

#include <cstdint>
#include <vector>

#include "myriad/fixed/point.h"

namespace myriad {

// Distances in steps from a point to the edge of each kind of landform: negative inside, and at most `sight`.
struct Surroundings {
  static constexpr int32_t sight = tiles(14);

  int32_t water = sight;
  int32_t plateau = sight;
  int32_t boulder = sight;
  int32_t crossing = sight;  // A ford or a pass.
};

class Landforms {
 public:
  Landforms() = default;
  // Finds those in sight of the box with these corners.
  Landforms(uint64_t seed, Point low, Point high);

  // Makes this a copy of `wider` for a smaller box and a shorter sight, which answers sooner.
  void focus(const Landforms& wider, Point low, Point high, int32_t sight);

  // For a point in the box.
  Surroundings around(Point at) const;

 private:
  // The points within `radius` of a line.
  struct Stroke {
    int32_t Surroundings::* kind;
    Point from;
    Point heading;  // 2^14 long.
    int32_t span;
    int32_t radius;
    Point low;  // The corners of a box that holds it with a little to spare.
    Point high;
  };

  bool sees(Point low, Point high) const;
  void add_waters(Point district);
  void add_plateau(Point district);
  void add_boulders(Point district);
  void add_mass(int32_t Surroundings::* kind, Point district, Point heart, int32_t radius);
  void add(int32_t Surroundings::* kind, Point from, Point to, int32_t radius);

  uint64_t seed_ = 0;
  Point low_;
  Point high_;
  int32_t sight_ = Surroundings::sight;
  std::vector<Stroke> strokes_;
};

}  // namespace myriad
