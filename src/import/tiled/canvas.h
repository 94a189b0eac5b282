// The tiles of a map while its layers and objects are laid on it, bottom first.
#pragma once

#include <cstdint>
#include <vector>

#include "import/map_limits.h"
#include "import/tiled/element.h"
#include "import/tiled/traits.h"
#include "myriad/terrain/terrain.h"

namespace myriad::tiled {

// In tiles, as the editor counts them.
struct Spot {
  double x = 0;
  double y = 0;
};

// Whatever falls outside its area is left out.
class Canvas {
 public:
  Canvas(TileRect area, const Surface& base);

  const TileRect& area() const { return area_; }
  void paint(int64_t x, int64_t y, const Surface& surface);
  // The tiles whose centres are inside. Returns whether there were any.
  bool fill(const std::vector<Spot>& outline, const Surface& surface, const Element& object);
  // Leaves no diagonal gaps.
  void stroke(Spot from, Spot to, const Surface& surface, const Element& object);

  Terrain finish() const;

 private:
  // Kept apart, so that a collision layer counts wherever it is in the stack.
  struct Cell {
    Ground ground = Ground::grass;
    bool blocks = false;

    void cover_with(const Surface& surface);
  };

  TileRect area_;
  std::vector<Cell> cells_;
  Allowance shape_cells_{map_limits::shape_cells, "tiles covered by objects"};
};

}  // namespace myriad::tiled
