#include "cli/tools/replay_run.h"

#include <fmt/core.h>

#include "base/paths.h"
#include "base/refusal.h"
#include "client/replica/lockstep/replay_player.h"
#include "protocol/session/messages.h"
#include "sim/save/save.h"
#include "store/builds.h"
#include "store/journal/replay_helper.h"

namespace myriad::cli {
namespace {

std::vector<std::filesystem::path> data_folders_near(const std::filesystem::path& file) {
  std::error_code absent;
  std::vector folders = {weakly_canonical(absolute(file, absent), absent).parent_path().parent_path()};
  for (const auto& game : std::filesystem::directory_iterator(user_data_folder() / "myriad", absent)) {
    for (const auto& world : std::filesystem::directory_iterator(game, absent)) folders.push_back(world);
  }
  return folders;
}

}  // namespace

const Game* game_with_rules(const Games& games, uint64_t rules) {
  const auto found = std::ranges::find(games, rules, [](const Game* game) { return protocol::rules_hash(*game); });
  return found == games.end() ? nullptr : *found;
}

std::optional<Executable> kept_build_for(const std::filesystem::path& file, uint64_t rules, const std::string& data) {
  if (!data.empty()) {
    if (!Builds::are_kept_in(data)) throw Refusal(fmt::format("--data: {} has no {}", data, builds_file_name));
    return Builds(data, Database::Mode::read).program(rules);
  }
  for (const std::filesystem::path& folder : data_folders_near(file)) {
    if (!Builds::are_kept_in(folder)) continue;
    if (auto build = Builds(folder, Database::Mode::read).program(rules)) return build;
  }
  return std::nullopt;
}

ReplayOutcome play_recording(protocol::Recording recording, const ReplayRun& run, const Games& games) {
  auto opened = ReplayPlayer::open(games, std::move(recording));
  if (!opened) throw Refusal(opened.error());
  ReplayPlayer& player = **opened;
  if (run.verify && !player.has_same_rules()) {
    throw Refusal(
        fmt::format("--verify: {}; name the folder of the server that made it with --data", player.warning()));
  }
  if (!run.verify || player.verify()) player.seek(run.tick);
  const Survey survey(player.world());
  return {player.world().tick(),  survey.hash(),    survey.census().entities,
          player.fault().empty(), player.warning(), run.save ? save_world(survey) : ""};
}

ReplayOutcome play_recording_in(const Executable& build, const protocol::Recording& recording, const ReplayRun& run) {
  BitWriter out;
  out.number(run.tick);
  out.flag(run.verify);
  out.flag(run.save);
  out.text(protocol::write_recording(recording));
  const std::string answer =
      HelperRequest{recording.header.rules, HelperRequest::Task::recording, out.take()}.answer_from(build);
  BitReader in(answer);
  ReplayOutcome outcome = {
      in.number(), in.bits(64), in.number(), in.flag(), in.text(most_sandboxed_bytes), in.text(most_sandboxed_bytes)};
  expect_whole_exchange(in);
  return outcome;
}

std::string answer_for_recording(std::string_view body, const Games& games) {
  BitReader in(body);
  const ReplayRun run = {in.number(), in.flag(), in.flag()};
  auto recording = protocol::read_recording(in.text(protocol::most_recording_bytes));
  expect_whole_exchange(in);
  if (!recording) throw Refusal(recording.error());
  const ReplayOutcome outcome = play_recording(std::move(*recording), run, games);
  BitWriter out;
  out.number(outcome.tick);
  out.bits(outcome.hash, 64);
  out.number(outcome.units);
  out.flag(outcome.as_recorded);
  out.text(outcome.warning);
  out.text(outcome.save);
  return out.take();
}

}  // namespace myriad::cli
