// Tiled's objects as shapes on the tile grid, with their templates, tiles, offsets and rotation applied.
#pragma once

#include <string>
#include <vector>

#include "import/tiled/canvas.h"
#include "import/tiled/element.h"
#include "import/tiled/library.h"
#include "import/tiled/traits.h"

namespace myriad::tiled {

// What a layer has from itself and the groups around it.
struct Setting {
  Traits traits;
  Spot offset;     // In pixels.
  Spot tile_size;  // The same.
};

struct Object {
  std::string name;
  Traits traits;
  Spot centre;
  std::vector<Spot> outline;  // Empty if it has no inside.
  std::vector<Spot> line;     // A polyline, or the spine of a shape so thin that it may miss every tile's centre.
  bool is_label = false;
};

Object read_object(const Element& element, const Setting& setting, const Tilesets& tilesets, Library& library);
void paint_object(const Object& object, const Element& element, Canvas& canvas);

}  // namespace myriad::tiled
