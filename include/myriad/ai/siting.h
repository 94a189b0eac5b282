// Where to build, where to stand guard and where to look next, from a home on analysed ground.
#pragma once

#include <cstdint>
#include <vector>

#include "myriad/ai/analysis.h"

namespace myriad {

// Analyses a patch once, and answers from that.
class Siting {
 public:
  // The patch must outlive it.
  Siting(const GroundPatch& patch, Point home);

  // The patch's areas and chokes.
  const Analysis& analysis() const { return analysis_; }

  // Centres of squares of an odd width, the shortest walk first. Each has a lane all round it and is clear of the
  // chokes, so building on all of them closes no way.
  std::vector<Point> plots(int32_t width_tiles, int32_t least_tiles_from_home, size_t most) const;
  // Just inside the first choke on the way toward a point; with none within `most_steps`, half as far along that way.
  Point guard_post(Point toward, int32_t most_steps) const;
  // Places that can be walked to, at least this far from home and from one another, the shortest walk first.
  std::vector<Point> outlooks(int32_t tiles_apart, size_t most) const;

 private:
  const GroundPatch& patch_;
  Point home_;  // A tile.
  Analysis analysis_;
  Walks walks_;
};

}  // namespace myriad
