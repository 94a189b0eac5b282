#include "store/replay/tick_range.h"

#include <fmt/core.h>

#include "protocol/session/messages.h"
#include "store/backup/backup.h"
#include "store/journal/roll_forward.h"
#include "store/replay/recorder.h"
#include "store/sqlite/sqlite_piece_store.h"

namespace myriad {

protocol::Recording record_stretch(const std::filesystem::path& data, std::span<const Game* const> games,
                                   std::optional<Tick> from, std::optional<Tick> to, Parallel& parallel) {
  WorldDatabase database(world_file_in(data), Database::Mode::read);
  const Transaction moment(database.sqlite(), Transaction::Mode::read);
  std::vector<ManifestRow> checkpoints = database.manifests();
  if (checkpoints.empty()) throw Refusal(data.string() + ": no world has been saved here yet");
  const uint64_t rules = checkpoints.back().rules;
  const auto is_foreign = [&](const ManifestRow& checkpoint) { return checkpoint.rules != rules; };
  checkpoints.erase(checkpoints.begin(), std::find_if(checkpoints.rbegin(), checkpoints.rend(), is_foreign).base());
  // The journal's very last tick may be one that crashed.
  const Tick earliest = checkpoints.front().tick;
  const Tick latest = std::max(std::max<Tick>(database.last_journaled(), 1) - 1, checkpoints.back().tick);
  const Tick first = from.value_or(earliest);
  const Tick last = to.value_or(latest);
  if (first < earliest || last > latest || first > last) {
    throw Refusal(
        fmt::format("--from and --to: found ticks {} to {}, but {} holds {} to {}; a backup holds earlier ones", first,
                    last, data.string(), earliest, latest));
  }

  const ManifestRow& start = *(std::ranges::upper_bound(checkpoints, first, {}, &ManifestRow::tick) - 1);
  const std::unique_ptr<Simulation> world = load_checkpoint(database, start, games).world;
  const Game& game = world->game();
  if (protocol::rules_hash(game) != rules)
    throw Refusal(data.string() + ": its journal ran under other rules; record it with the build that served it");
  world->run_on(parallel);
  RecentRequests requests;
  replay(database, *world, first, requests);

  const Survey survey(*world);
  const protocol::ScriptControl control = {.scripts = false};
  Recorder recorder(fmt::format("The world, ticks {} to {}", first, last), survey, control,
                    protocol::most_recording_bytes);
  while (world->tick() < last && !recorder.is_full()) {
    const protocol::LockstepRound round = {.inputs = journaled(database, game, world->tick() + 1).inputs};
    world->advance(round.inputs);
    const uint64_t hash = survey.hash();
    recorder.add(protocol::round_frame(game, round, hash), survey, control, hash);
  }
  if (recorder.is_full())
    throw Refusal(fmt::format("--to: by tick {} the replay is over the limit of 1 GiB; record less", world->tick()));
  recorder.finish(survey, control);
  return recorder.recording();
}

}  // namespace myriad
