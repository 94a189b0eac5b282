// A journal that other rules wrote past their last checkpoint. The build that has those rules replays it, and hands
// back a save, which is then migrated.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/journal/replay_helper.h"
#include "store/sqlite/sqlite_piece_store.h"

namespace myriad {

struct ForeignJournal {
  uint64_t rules = 0;
  std::string description;
  HelperRequest::Task task = HelperRequest::Task::server_journal;
  std::string checkpoint;  // As that task reads it.
  std::vector<std::string> entries;

  static ForeignJournal in(WorldDatabase& database, const ManifestRow& checkpoint, Tick last);
  HelperRequest request() const;
};

// Takes `loaded`, which is the checkpoint under this build's rules, to the journal's end, or says why it got no
// further than it did. With `anyway`, this build's rules run the ticks if the kept build is missing or fails.
std::optional<std::string> replay_foreign(LoadedWorld& loaded, const ForeignJournal& journal,
                                          const std::function<std::optional<Executable>()>& kept_build, bool anyway);
// The same for world.db, with the builds beside it. What it returns also says what to do.
std::optional<std::string> replay_foreign(DatabaseCheckpoint& loaded, WorldDatabase& database, Tick last, bool anyway);

// These two are the kept build's side. They throw a Refusal.
LoadedWorld read_handed_checkpoint(std::string_view checkpoint, const Game& game);
std::string answer_for_journal(std::string_view body, const std::function<LoadedWorld(std::string_view)>& load,
                               Parallel& parallel);

}  // namespace myriad
