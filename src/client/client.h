// The client's side of the binary protocol. It does no I/O: give it each frame that arrives, and send what it queues.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/replica.h"
#include "protocol/messages.h"

namespace myriad {

class Client {
 public:
  struct Totals {
    uint64_t ticks = 0;
    uint64_t checksums = 0;  // One for each region checked.
    uint64_t mismatches = 0;
  };

  // The server chooses which of the games is played.
  explicit Client(std::vector<const Game*> games) : games_(std::move(games)) {}

  // Each returns the id that its reply will name.
  uint64_t log_in(protocol::Login login);
  // One of the game's commands, once there is a replica.
  uint64_t request(Value body);

  // False if the frame made no sense, after which `failure` says why and the connection should be closed.
  bool receive(std::string_view frame);
  const std::string& failure() const { return failure_; }

  std::vector<std::string> take_frames_to_send() { return std::exchange(outgoing_, {}); }
  // With the game's notices among them.
  std::vector<protocol::Reply> take_replies() { return std::exchange(replies_, {}); }

  // Zero until the welcome.
  Player player() const { return player_; }
  // Null until the opening. It is replaced when the server starts the client afresh.
  const Replica* replica() const { return replica_.get(); }
  const Totals& totals() const { return totals_; }

 private:
  const Game* game() const { return replica_ ? &replica_->world().game() : nullptr; }
  void open(BitReader& in);
  void advance(BitReader& in);

  std::vector<const Game*> games_;
  std::unique_ptr<Replica> replica_;
  Player player_ = 0;
  uint64_t last_request_ = 0;
  uint32_t checks_failed_in_a_row_ = 0;
  Totals totals_;
  std::string failure_;
  std::vector<std::string> outgoing_;
  std::vector<protocol::Reply> replies_;
};

}  // namespace myriad
