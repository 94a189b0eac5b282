// What players say to one another, whom they will not hear, and what they are called.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/lobby/lobby.h"

namespace myriad::protocol {

inline constexpr size_t most_chat_bytes = 500;
inline constexpr size_t most_named_players = 256;

enum class ChatAudience : uint8_t { everyone, allies, player };

struct Say {
  std::string text;
  ChatAudience to = ChatAudience::everyone;
  Id player = Id::none;

  static void describe(Describe<Say>& say);
};

// With no player, it only asks who is blocked.
struct Block {
  Id player = Id::none;
  bool blocked = true;

  static void describe(Describe<Block>& block);
};

struct AskNames {
  std::vector<Id> players;

  static void describe(Describe<AskNames>& request);
};

struct Chat : Say {
  Id from = Id::none;
  std::string name;

  static void describe(Describe<Chat>& chat);
};

struct Blocks {
  std::vector<PlayerName> players;

  static void describe(Describe<Blocks>& blocks);
};

struct Names {
  std::vector<PlayerName> players;

  static void describe(Describe<Names>& names);
};

}  // namespace myriad::protocol
