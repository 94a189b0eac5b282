// The frames that a client has yet to send, and the commands that it must resend if the connection is cut before they
// are answered.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "protocol/session/messages.h"

namespace myriad {

// One of the game's commands, and not one of the protocol's own requests.
bool is_command(const Value& request);

class RequestQueue {
 public:
  static constexpr size_t most_unanswered = 64;

  uint64_t next_id() { return ++last_id_; }
  void send(std::string frame) { outgoing_.push_back(std::move(frame)); }
  std::vector<std::string> take_outgoing() { return std::exchange(outgoing_, {}); }

  void keep_until_answered(uint64_t id, std::string frame) { unanswered_[id] = std::move(frame); }
  void on_answered(uint64_t id) { unanswered_.erase(id); }
  size_t unanswered() const { return unanswered_.size(); }
  void resend_unanswered();
  // Returns their ids.
  std::vector<uint64_t> drop_unanswered();

 private:
  uint64_t last_id_ = 0;
  std::vector<std::string> outgoing_;
  std::map<uint64_t, std::string> unanswered_;
};

}  // namespace myriad
