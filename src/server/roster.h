// Who is which player. It is kept in memory, and lasts as long as the process.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "protocol/messages.h"

namespace myriad {

class Roster {
 public:
  static constexpr size_t most_players = 100'000;

  struct Admission {
    Player player = 0;
    bool newcomer = false;  // The game has yet to give this player a start.
    std::string token;
  };

  explicit Roster(Seats seats);

  // Each admission is followed by one `leave`.
  Result<Admission> admit(const protocol::Login& login);
  void leave(Player player);
  bool is_present(Player player) const;

 private:
  using Digest = std::array<unsigned char, 32>;
  struct Member {
    bool guest = false;
    uint32_t connections = 0;
    std::string token;
    Digest password{};
  };

  Digest digest_of(const protocol::Login& login) const;
  Result<Admission> enrol(bool guest);
  Admission enter(Player player, bool newcomer);

  Seats seats_;
  Player seats_taken_ = 0;
  Player last_player_;
  Digest key_{};
  std::map<Player, Member> members_;
  std::map<std::string, Player> names_;
  std::map<std::string, Player> tokens_;
};

}  // namespace myriad
