// Gathers bots into rooms of their own, and starts each match once its seats are filled.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/bots/bots.h"
#include "protocol/lobby/lobby.h"

namespace myriad::cli {

class BotRooms {
 public:
  struct BotRequest {
    size_t bot = 0;
    Value request;
  };

  explicit BotRooms(const BotOptions& options) : options_(options) {}

  // What to send, given what one of the bots has heard. Throws a Refusal if no room could hold what the options ask.
  std::vector<BotRequest> on_reply(size_t bot, const Value& reply);

 private:
  struct Group {
    std::string code;
    std::vector<size_t> waiting;
    bool started = false;
  };

  std::vector<BotRequest> find_room(size_t bot, const protocol::RoomList& room_list);
  std::vector<BotRequest> host(size_t bot, const protocol::RoomState& room);

  const BotOptions& options_;
  std::map<size_t, Group> groups_;  // By the bot that hosts it.
};

}  // namespace myriad::cli
