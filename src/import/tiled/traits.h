// What a tile, layer or object means to a game, read from its class and properties. docs/authors/maps.md has the rules.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "import/tiled/element.h"
#include "myriad/terrain/chunk.h"

namespace myriad::tiled {

// What something does to the tiles under it. An empty field has no say.
struct Surface {
  std::optional<Ground> ground;
  std::optional<bool> blocks;
  std::optional<bool> bridge;

  bool matters() const { return ground || blocks == true || bridge == true; }
  Surface over(const Surface& weaker) const {
    return {ground ? ground : weaker.ground, blocks ? blocks : weaker.blocks, bridge ? bridge : weaker.bridge};
  }
};

struct Traits {
  Surface surface;
  std::string marker;  // The type of marker that it makes, if any.
  std::map<std::string, std::string> properties;

  Traits over(Traits weaker) const;
  int64_t bytes() const;
};

Traits traits_of(const Element& element);
// Also heeds the layer's name. Its properties are left out, as they are not its objects'.
Traits layer_traits(const Element& layer);

// "start" or "resource" if the name is that word, in the singular or plural, perhaps followed by a number.
std::string marker_named(std::string_view name);
inline bool is_start_or_resource(std::string_view marker) { return marker == "start" || marker == "resource"; }

}  // namespace myriad::tiled
