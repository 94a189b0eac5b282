// How an entity appears to those who see it: what clients draw, streamed replication sends and the JSON protocol shows.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "myriad/sim/entity.h"

namespace myriad {

// How many numbers an entity may show its owner.
inline constexpr size_t most_details = 6;

// What a kind's `look` returns.
struct Look {
  std::string_view kind;      // The name that art and speech go by.
  std::string_view activity;  // What it has been told to do. Only its owner is shown this.
  int32_t radius = 0;         // In steps.
  int32_t health = 0;
  int32_t most_health = 0;  // Zero if it has no health.
  Id target = Id::none;     // What it is striking at or working on now.
  bool striking = false;    // A blow or a shot left it on its last turn.
  bool veiled = false;   // Those who do not share its owner's sight see it only from a quarter of the usual distance.
  uint8_t variant = 0;   // The game's to choose, for its presenters: a load, a rank.
  uint8_t progress = 0;  // In hundredths, of whatever is being done to it.
  Player banner = 0;     // Whose colours it flies, if not its owner's.

  // Only its owner is shown these. There is one for each name, and the names outlive the world.
  std::span<const std::string_view> detail_names;
  std::array<int32_t, most_details> details{};
};

}  // namespace myriad
