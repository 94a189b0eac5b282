// The lobby that `serve` offers: its maps and rules, and where its journal, replays and desync reports go.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/world_flags.h"
#include "net/web_server.h"
#include "server/match/lobby_options.h"
#include "store/match/match_journal.h"
#include "store/replay/recording_store.h"

namespace myriad::cli {

class ServedLobby {
 public:
  static constexpr size_t most_maps = 255;
  static constexpr int32_t longest_map_side = 1024;

  // With no world beside it, the world's flags speak of the matches. Throws a Refusal.
  ServedLobby(const Game& game, const WorldFlags& flags, const std::string& maps_folder,
              const std::filesystem::path& data, const MatchLimits& limits, bool beside_a_world);

  const LobbyOptions& options() const { return options_; }
  // This object must outlast the web server.
  void offer_downloads(net::WebServerOptions& web);

 private:
  void offer_map(const std::filesystem::path& file, bool required);
  void offer_maps_in(const std::string& folder);

  RecordingStore replays_;
  RecordingStore desyncs_;
  std::optional<MatchJournal> journal_;
  LobbyOptions options_;
};

}  // namespace myriad::cli
