// What became of each client's latest commands, so that one which is sent again is answered again, not applied again.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "protocol/messages.h"
#include "store/journal.h"

namespace myriad {

class CommandHistory {
 public:
  static constexpr size_t most_clients_per_player = 64;
  static constexpr size_t most_answers_per_client = 64;

  explicit CommandHistory(std::span<const Mark> recovered);

  // The earlier answer, an Accepted or a Refused, if the id is no later than the last that was accepted. Where the
  // answer itself is forgotten, it is the last acceptance unless the command is known not to have been applied.
  // Otherwise empty.
  Value recall(Player player, uint64_t client, uint64_t request) const;
  void record(Player player, uint64_t client, const protocol::Reply& answer);
  // Of a command that was applied through any gateway.
  void note(const Mark& mark);
  // Keeps only the mark of a client that has had nothing accepted since this tick, and nothing of a player who is gone.
  void sweep(Tick tick, const std::function<bool(Player)>& exists);

 private:
  struct Trail {
    Mark mark;
    // Bit n is set if the request n before the mark's is known not to have been applied. Every gateway hears of every
    // acceptance, so each can tell this without having seen the refusal.
    uint64_t passed_over = 0;
    std::vector<protocol::Reply> answers = {};

    void accept(const Mark& applied);
  };

  Trail& trail_of(Player player, uint64_t client);

  std::map<Player, std::vector<Trail>> trails_;
};

}  // namespace myriad
