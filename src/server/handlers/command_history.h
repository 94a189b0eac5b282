// What became of each client's latest commands, so that one which is sent again is answered again, not applied again.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "protocol/session/messages.h"
#include "store/journal/applied_requests.h"

namespace myriad {

class CommandHistory {
 public:
  static constexpr size_t most_clients_per_player = 64;
  static constexpr size_t most_answers_per_client = 64;

  explicit CommandHistory(std::span<const AppliedRequest> recovered);

  // The earlier answer, an Accepted or a Refused, if the id is no later than the last that was accepted. Where the
  // answer itself is forgotten, it is an acceptance only if the command is known to have been applied.
  // Otherwise empty.
  Value recall(Player player, uint64_t client, uint64_t request) const;
  void record(Player player, uint64_t client, const protocol::Reply& answer);
  // Of commands that were applied through any gateway.
  void note(std::span<const AppliedRequest> applied);
  // Of one that was recorded as accepted, and then dropped because a later one had been applied.
  void withdraw(Player player, uint64_t client, uint64_t request);
  // Keeps only the AppliedRequest of a client that has had nothing accepted since this tick, and nothing of a player
  // who is gone.
  void sweep(Tick tick, const std::function<bool(Player)>& exists);

 private:
  struct ClientHistory {
    AppliedRequest applied;
    std::vector<protocol::Reply> answers = {};
  };

  ClientHistory& history_of(Player player, uint64_t client);

  std::map<Player, std::vector<ClientHistory>> clients_;
};

}  // namespace myriad
