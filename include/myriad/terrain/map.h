// A map as a game receives it: the terrain, and the named spots that its author marked.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "myriad/fixed/point.h"
#include "myriad/terrain/terrain.h"

namespace myriad {

// A point that the map's author named.
struct Marker {
  std::string type;  // Such as "start" or "resource"; games choose what each means.
  std::string name;
  Point at;
  std::vector<std::pair<std::string, std::string>> properties;
};

// What `--map` or a `MapBuilder` gives.
struct Map {
  Terrain terrain;
  std::vector<Marker> markers;
};

}  // namespace myriad
