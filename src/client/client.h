// The client's side of the binary protocol. It does no I/O: give it each frame that arrives, and send what it queues.
#pragma once

#include <cstdint>
#include <map>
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
    uint64_t checksums = 0;  // One for each region checked, and one for the stream.
    uint64_t mismatches = 0;
  };

  static constexpr size_t most_unanswered = 64;

  // The server chooses which of the games is played. Given a random `number`, here or in a login, the client keeps each
  // command until it is answered, and sends it again after the next welcome; the server applies it once.
  explicit Client(std::vector<const Game*> games, uint64_t number = 0) : games_(std::move(games)), number_(number) {}

  // Each returns the id that its reply will name.
  uint64_t log_in(protocol::Login login);
  // On a new connection: logs in with the last welcome's token, or as a guest if there has been none.
  uint64_t resume() { return log_in({.token = token_}); }
  // One of the game's commands, once there is a replica, or one of the protocol's requests.
  uint64_t request(Value body);
  // Call when the connection ends. The replica stays as it was until the next opening.
  void disconnect();

  // False if the frame made no sense, after which `failure` says why and the connection should be closed.
  bool receive(std::string_view frame);
  const std::string& failure() const { return failure_; }

  std::vector<std::string> take_frames_to_send() { return std::exchange(outgoing_, {}); }
  // With the game's notices among them.
  std::vector<protocol::Reply> take_replies() { return std::exchange(replies_, {}); }

  // Zero until the welcome.
  Player player() const { return player_; }
  // On this connection.
  bool is_welcomed() const { return welcomed_; }
  size_t unanswered() const { return unanswered_.size(); }
  // Null until the opening. It is replaced when the server starts the client afresh.
  const Replica* replica() const { return replica_.get(); }
  const Totals& totals() const { return totals_; }

 private:
  const Game* game() const { return replica_ ? &replica_->world().game() : nullptr; }
  void hear(protocol::Reply reply);
  void refuse_here(uint64_t request, std::string reason);
  void open(BitReader& in);
  void advance(BitReader& in);

  std::vector<const Game*> games_;
  uint64_t number_;
  std::unique_ptr<Replica> replica_;
  Player player_ = 0;
  std::string token_;
  bool welcomed_ = false;
  std::map<uint64_t, std::string> unanswered_;  // Commands' frames, by id.
  uint64_t last_request_ = 0;
  uint32_t checks_failed_in_a_row_ = 0;
  Totals totals_;
  std::string failure_;
  std::vector<std::string> outgoing_;
  std::vector<protocol::Reply> replies_;
};

}  // namespace myriad
