// One piece of a computer player's thinking, as a pure function: any machine that has the brief gives the same
// commands.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "sim/game/scripted_players.h"

namespace myriad {

struct Duty {
  // What `perform` reads of the survey, besides the settings.
  enum class Reads : uint8_t {
    nothing,
    regions,  // The records, and the regions and ground within sight of the player's entities.
    holds,    // What those entities hold, too, which no client knows.
  };

  std::string_view name;
  const Type* brief_type = nullptr;
  Reads reads = Reads::nothing;
  // Cheap, and needs the player's services. Empty on a tick on which the duty is not due.
  Value (*brief)(const Survey&, Player) = nullptr;
  // The player's commands, not yet checked.
  std::vector<Value> (*perform)(const Survey&, const Value& brief) = nullptr;
};

// The commands of those that are due.
std::vector<Value> perform_duties(const Survey& survey, Player player, std::span<const Duty> duties);

}  // namespace myriad
