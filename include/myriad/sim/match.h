// What a game is told about a match, and what it says of each player in one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace myriad {

// One player's place in a match.
struct MatchSeat {
  uint8_t team = 0;        // Zero is a team of one.
  std::string difficulty;  // One of the game's; empty means its first.
};

// What the host chose. The first seat is player 1, and the game's script can play any of them.
struct MatchTerms {
  std::vector<MatchSeat> seats;
  std::string victory;  // One of the game's; empty means its first.
};

// One column of the score table. The name must outlive the world.
struct Score {
  std::string_view name;
  int64_t points = 0;
};

// What `Game::standing` returns.
struct Standing {
  enum class Fate : uint8_t { playing, won, lost };

  Fate fate = Fate::playing;
  std::vector<Score> scores;
};

}  // namespace myriad
