// What a game is told about a match, and what it says of each player in one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace myriad {

struct MatchSeat {
  uint8_t team = 0;        // Zero is a team of one.
  std::string difficulty;  // One of the game's; empty means its first.
};

// The first seat is player 1. The game's script can play any of them.
struct MatchTerms {
  std::vector<MatchSeat> seats;
  std::string victory;  // One of the game's; empty means its first.
};

struct Score {
  std::string_view name;
  int64_t points = 0;
};

struct Standing {
  enum class Fate : uint8_t { playing, won, lost };

  Fate fate = Fate::playing;
  std::vector<Score> scores;
};

}  // namespace myriad
