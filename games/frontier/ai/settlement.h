// The builder's duty: it visits the sites in turn, and lays out a settlement on each that is vacant.
#pragma once

#include <cstdint>
#include <vector>

#include "frontier/ai/founder.h"
#include "myriad/ai.h"

namespace frontier {

struct SiteBrief {
  uint16_t site = 0;
  GroundPatch ground;

  static void describe(Describe<SiteBrief>& brief);
};

Value brief_settlement(const Survey& survey, Player player);
// Nothing where there is no room.
std::vector<Value> design_settlement(const Survey& survey, const Value& brief);

}  // namespace frontier
