// What there is to draw on one tick. A renderer keeps one list, and has each replica `fill` it in turn.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "client/view/afterimages.h"
#include "client/view/entity_view.h"

namespace myriad {

// It only grows. The first name is empty, and stands for what the viewer is not shown.
class NameTable {
 public:
  uint32_t index_of(std::string_view name) {
    const auto index = static_cast<uint32_t>(std::ranges::find(names_, name) - names_.begin());
    if (index == names_.size()) names_.emplace_back(name);
    return index;
  }
  const std::vector<std::string>& all() const { return names_; }

 private:
  std::vector<std::string> names_ = {""};
};

struct DrawList {
  // Both give tiles or metres.
  double length(int32_t steps) const { return steps / steps_per_unit; }
  std::array<double, 3> position(size_t nth) const {
    return motions.empty() ? std::array{length(entities[nth].at.x), length(entities[nth].at.y), 0.0} : motions[nth].at;
  }

  std::vector<EntityView> entities;
  std::vector<BodyMotion> motions;  // Empty, or one for each entity. The followed body, if any, is then first.
  double steps_per_unit = 1;
  NameTable names;
  // They are kept here because they must outlast a replica that the server restarts.
  Afterimages afterimages;
};

}  // namespace myriad
