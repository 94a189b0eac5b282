#include "cli/tools/replay_commands.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/refusal.h"
#include "cli/figures.h"
#include "cli/tools/replay_run.h"
#include "client/replica/lockstep/desync.h"
#include "schema/json.h"
#include "server/thread_pool.h"
#include "store/replay/tick_range.h"

namespace myriad::cli {
namespace {

constexpr size_t most_differences_shown = 20;

struct ReplayFlags {
  std::string file;
  bool verify = false;
  std::optional<int64_t> tick;
  std::string save;
  std::string data;
  bool json = false;
};

struct RecordFlags {
  std::string file;
  std::string data;
  std::optional<int64_t> from;
  std::optional<int64_t> to;
  bool json = false;
};

struct DesyncFlags {
  std::string file;
  bool json = false;
};

protocol::Recording recording_in(const std::string& file) {
  auto recording = protocol::read_recording(read_file(file, protocol::most_recording_bytes));
  if (!recording) throw Refusal(file + ": " + recording.error());
  return std::move(*recording);
}

int run_replay(const ReplayFlags& flags, const Games& games) {
  protocol::Recording recording = recording_in(flags.file);
  const protocol::RecordingHeader header = recording.header;
  const uint64_t keyframes = recording.keyframes.size();
  const ReplayRun run = {flags.tick ? static_cast<Tick>(*flags.tick) : header.last_tick, flags.verify,
                         !flags.save.empty()};
  if (run.tick < header.first_tick || run.tick > header.last_tick) {
    throw Refusal(fmt::format("--tick: found {}, but {} holds ticks {} to {}", run.tick, flags.file, header.first_tick,
                              header.last_tick));
  }
  const bool same_rules = game_with_rules(games, header.rules) != nullptr;
  const std::optional<Executable> kept =
      same_rules ? std::nullopt : kept_build_for(flags.file, header.rules, flags.data);
  ReplayOutcome outcome;
  try {
    outcome = kept ? play_recording_in(*kept, recording, run) : play_recording(std::move(recording), run, games);
  } catch (const Refusal& refusal) {
    throw Refusal(fmt::format("{}: {}{}", flags.file, kept ? "its kept build cannot play it: " : "", refusal.what()));
  }

  if (run.save) write_file(flags.save, outcome.save);
  print_figures({{"tick", outcome.tick},
                 {"hash", protocol::hash_digits(outcome.hash)},
                 {"units", outcome.units},
                 {"first_tick", header.first_tick},
                 {"last_tick", header.last_tick},
                 {"keyframes", keyframes},
                 {"rules", same_rules ? "same" : (kept ? "kept" : "other")}},
                flags.json);
  if (!outcome.warning.empty()) fmt::print(stderr, "{}: {}\n", flags.file, outcome.warning);
  return outcome.as_recorded ? 0 : exit_failed_check;
}

int run_record(const RecordFlags& flags, const Games& games) {
  const std::unique_ptr<Parallel> threads = start_threads(0);
  const protocol::Recording recording = record_stretch(flags.data, games, flags.from, flags.to, *threads);
  write_file(flags.file, protocol::write_recording(recording));
  print_figures({{"first_tick", recording.header.first_tick},
                 {"tick", recording.header.last_tick},
                 {"hash", protocol::hash_digits(recording.header.last_hash)}},
                flags.json);
  return 0;
}

void print_desync_json(const protocol::Divergence& divergence, Tick tick, std::span<const Difference> shown,
                       size_t count) {
  Json json = {{"player", json_of(divergence.who.player)},
               {"name", divergence.who.name},
               {"seat", divergence.seat},
               {"tick", tick}};
  Json list = Json::array();
  for (const Difference& difference : shown) {
    list.push_back({{"entity", json_of(difference.entity)},
                    {"kind", difference.kind},
                    {"field", difference.field},
                    {"server", Json::parse(difference.server)},
                    {"client", Json::parse(difference.client)}});
  }
  if (!list.empty()) json.update(list.front());
  json["count"] = count;
  json["differences"] = std::move(list);
  fmt::print("{}\n", json_text(json));
}

int run_desync(const DesyncFlags& flags, const Games& games) {
  const protocol::Recording report = recording_in(flags.file);
  if (!report.divergence) throw Refusal(flags.file + ": it is a replay, not a desync report");
  const protocol::Divergence& divergence = *report.divergence;
  const std::string summary = fmt::format(
      "{:?} (player {}, {}) first differed on tick {}", divergence.who.name, raw(divergence.who.player),
      divergence.seat == 0 ? "a spectator" : fmt::format("seat {}", divergence.seat), report.header.last_tick);
  const auto differences = differences_in(games, report);
  if (!differences) throw Refusal(fmt::format("{}: {}, but {}", flags.file, summary, differences.error()));
  const auto shown = std::span(*differences).first(std::min(differences->size(), most_differences_shown));
  if (flags.json) {
    print_desync_json(divergence, report.header.last_tick, shown, differences->size());
    return 0;
  }
  fmt::print("{}\n", summary);
  for (const Difference& difference : shown) {
    fmt::print("{}{} {}: {:.200} on the server, {:.200} on the client\n", difference.kind,
               difference.entity == Id::none ? "" : fmt::format(" {}", raw(difference.entity)),
               difference.field.empty() ? "as a whole" : difference.field, difference.server, difference.client);
  }
  if (differences->size() > shown.size()) fmt::print("and {} more\n", differences->size() - shown.size());
  if (shown.empty()) fmt::print("Its saved world equals the server's, so the fault is in its hashing or its saving.\n");
  return 0;
}

}  // namespace

Command replay_command(const Games& games) {
  auto flags = std::make_shared<ReplayFlags>();
  return {
      .name = "replay",
      .help = "Play a recording again",
      .flags = {{.name = "FILE", .help = "The recording", .value = &flags->file, .required = true, .is_path = true},
                {.name = "--verify", .help = "Run every tick, and compare its hash", .value = &flags->verify},
                {.name = "--tick", .help = "The tick to show; the last by default", .value = &flags->tick},
                {.name = "--save", .help = "Save the world of that tick here", .value = &flags->save, .is_path = true},
                {.name = "--data",
                 .help = "The data directory that keeps the build which made it",
                 .value = &flags->data,
                 .is_path = true},
                json_flag(flags->json)},
      .run = [flags, games] { return run_replay(*flags, games); }};
}

Command record_command(const Games& games) {
  auto flags = std::make_shared<RecordFlags>();
  return {
      .name = "record",
      .help = "Make a replay of a stretch of a kept world",
      .flags = {{.name = "FILE", .help = "Where to write it", .value = &flags->file, .required = true, .is_path = true},
                {.name = "--data",
                 .help = "A data directory or a backup",
                 .value = &flags->data,
                 .required = true,
                 .is_path = true},
                {.name = "--from", .help = "Its first tick; the earliest kept by default", .value = &flags->from},
                {.name = "--to", .help = "Its last tick; the latest by default", .value = &flags->to},
                json_flag(flags->json)},
      .run = [flags, games] { return run_record(*flags, games); }};
}

Command desync_command(const Games& games) {
  auto flags = std::make_shared<DesyncFlags>();
  return {
      .name = "desync",
      .help = "Name the first tick, entity and field in which a client's match differed",
      .flags = {{.name = "FILE", .help = "A desync report", .value = &flags->file, .required = true, .is_path = true},
                json_flag(flags->json)},
      .run = [flags, games] { return run_desync(*flags, games); }};
}

}  // namespace myriad::cli
