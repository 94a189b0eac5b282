// Who is winning a match. All of it is read from the players' ledgers, so every peer agrees.
#pragma once

#include <cstdint>
#include <optional>

#include "frontier/rules/settings.h"
#include "myriad/game.h"

namespace frontier {

inline uint8_t team_of(const Settings& settings, Player player) {
  return player >= 1 && player <= settings.teams.size() ? settings.teams[player - 1] : 0;
}

struct HolyCountdown {
  uint8_t team = 0;
  Tick ends_at = 0;
};

// Where holy sites can win the match, and a team holds more than half of them.
std::optional<HolyCountdown> holy_countdown(const Survey& survey);
Standing standing_of(const Survey& survey, Player player);

}  // namespace frontier
