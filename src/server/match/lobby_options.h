// What the operator offers in the lobby.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "myriad/game.h"
#include "replication/options.h"
#include "server/config.h"

namespace myriad {

class MatchJournal;
class RecordingStore;

struct LobbyOptions {
  bool world = true;  // Whether there is one beside the lobby.
  MatchLimits limits = {};
  Value balance = {};         // The game's own if empty.
  std::string scenario = {};  // The game's scenario for matches if empty.
  std::optional<int64_t> units = {};
  uint64_t seed = 0;                    // For a room that names none. Zero is a new one each time.
  std::optional<uint64_t> id_key = {};  // For tests, in place of a random one.
  std::map<std::string, Map> maps = {};
  bool only_lockstep = false;
  ReplicationOptions replication = {};  // Of the seats' views.
  // Where there is none, nothing is kept.
  RecordingStore* replays = nullptr;
  RecordingStore* desyncs = nullptr;
  MatchJournal* journal = nullptr;
};

}  // namespace myriad
