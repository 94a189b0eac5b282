// Tells another language where each field of `EntityView` and `BodyMotion` is. A page reads a kept build's entities by
// that build's layout, so keys may be added here, but none may be removed or change its meaning.
#pragma once

#include <string>

namespace myriad {

// A JSON object. `entity` and `motion` each have their size in `bytes`, and `fields`: by name, a `type`, an `offset`
// and a size in `bytes`. `flags` has the masks for an entity's flags, and `stepsPerMetre` scales lengths in space.
std::string entity_layout_json();

}  // namespace myriad
