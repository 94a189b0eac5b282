// What all of a server's rooms share: what the operator offers, and the way out to their connections.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "net/network.h"
#include "protocol/session/messages.h"
#include "server/accounts/account_registry.h"
#include "server/monitor/metrics.h"

namespace myriad {

class RecordingStore;

struct LobbyOptions {
  bool world = true;  // Whether there is one beside the lobby.
  MatchLimits limits = {};
  Value balance = {};         // The game's own if empty.
  std::string scenario = {};  // The game's scenario for matches if empty.
  std::optional<int64_t> units = {};
  uint64_t seed = 0;  // For a room that names none. Zero is a new one each time.
  std::map<std::string, Map> maps = {};
  // Where there is none, nothing is kept.
  RecordingStore* replays = nullptr;
  RecordingStore* desyncs = nullptr;
};

struct Visitor {
  net::Connection connection = 0;
  Player player = 0;
  bool json = false;
  std::string address = {};  // Empty for one that is exempt from the limits on each.
};

// A reply, or else a binary frame.
struct OutgoingFrame {
  net::Connection connection = 0;
  Value reply = {};
  std::string frame = {};
};

struct RoomContext {
  const Game& game;
  const Clock& clock;
  const AccountRegistry& registry;
  Metrics& metrics;
  LobbyOptions options;
  std::vector<OutgoingFrame> outbox = {};
};

// Empty when there is nothing to object to.
using Objection = std::optional<protocol::Refused>;

inline protocol::Refused objection(std::string reason) { return {.reason = std::move(reason)}; }
inline protocol::Refused objection_for_now(std::string reason) { return {.reason = std::move(reason), .retry = true}; }

}  // namespace myriad
