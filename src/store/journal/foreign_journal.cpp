#include "store/journal/foreign_journal.h"

#include <spdlog/spdlog.h>

#include "sim/save/migration.h"
#include "sim/save/save.h"
#include "store/builds.h"
#include "store/journal/crash.h"
#include "store/journal/roll_forward.h"

namespace myriad {
namespace {

JournalEntry decoded_entry(const Game& game, Tick tick, std::string_view bytes) {
  Result<JournalEntry> entry = read_entry(game, tick, bytes);
  if (!entry) throw Refusal(entry.error());
  return std::move(*entry);
}

void take_answer(LoadedWorld& loaded, std::string_view answer, Tick last) {
  BitReader in(answer);
  const std::string save = in.text(most_sandboxed_bytes);
  std::vector<AppliedRequest> requests = read_requests(in);
  expect_whole_exchange(in);
  MigrationReport report;
  auto world = load_world(std::array{&loaded.world->game()}, save, &report);
  if (!world) throw Refusal(world.error());
  if (const Tick tick = (*world)->tick(); tick != last && tick + 1 != last)
    throw Refusal(fmt::format("it gave tick {} for tick {}", tick, last));
  (*world)->run_on(loaded.world->parallel());
  loaded = {std::move(*world), std::move(requests), std::move(report)};
}

std::optional<std::string> run_under_new_rules(LoadedWorld& loaded, const std::string& description,
                                               std::span<const std::string> entries) {
  if (entries.empty()) return std::nullopt;
  Simulation& world = *loaded.world;
  spdlog::warn("running ticks {} to {} under this build's rules", world.tick() + 1, world.tick() + entries.size());
  const auto planned = Migration::plan(description, world.game());
  if (!planned) return planned.error();
  Migration& migration = **planned;
  RecentRequests requests;
  requests.add(loaded.requests);
  std::optional<std::string> crash;
  for (const std::string& bytes : entries) {
    JournalEntry entry = decoded_entry(migration.source(), world.tick() + 1, bytes);
    entry.inputs = migration.carry(std::move(entry.inputs));
    crash = repair_tick(world, entry);
    if (crash) break;
    requests.add(entry.requests);
    world.advance(std::move(entry.inputs));
  }
  loaded.requests = requests.all();
  for (const MigrationReport::Change& change : migration.report().changes) loaded.migration.add(change);
  return crash;
}

}  // namespace

ForeignJournal ForeignJournal::in(WorldDatabase& database, const ManifestRow& checkpoint, Tick last) {
  BitWriter out;
  out.number(checkpoint.tick);
  out.bits(checkpoint.rules, 64);
  out.bits(checkpoint.digest, 64);
  database.each_piece(checkpoint, PieceKey::Sort::head, PieceKey::Sort::last,
                      [&](int64_t /*id*/, PieceKey key, std::string_view bytes) {
                        out.flag(true);
                        out.bits(static_cast<uint8_t>(key.sort), 8);
                        out.bits(key.name, 64);
                        out.text(bytes);
                      });
  out.flag(false);
  ForeignJournal journal = {checkpoint.rules, database.rules(checkpoint.rules).description,
                            HelperRequest::Task::server_journal, out.take()};
  database.each_entry(checkpoint.tick, last,
                      [&](Tick, std::string_view bytes) { journal.entries.emplace_back(bytes); });
  return journal;
}

LoadedWorld read_handed_checkpoint(std::string_view checkpoint, const Game& game) {
  BitReader in(checkpoint);
  ManifestRow manifest = {{.tick = in.number(), .rules = in.bits(64), .digest = in.bits(64)}, 1};
  Slice slice = {.checkpoint = manifest.id};
  while (in.flag()) {
    const PieceKey key = {static_cast<PieceKey::Sort>(in.bits(8)), in.bits(64)};
    slice.pieces.push_back({++manifest.last_piece, key, WorldDatabase::pack(in.text(most_sandboxed_bytes))});
  }
  expect_whole_exchange(in);
  slice.manifest = manifest;
  WorldDatabase database(":memory:", Database::Mode::create);
  database.put_rules({manifest.rules, std::string(game.name), game.version, game.description()});
  database.put_slice(slice);
  return load_checkpoint(database, manifest, std::array{&game});
}

HelperRequest ForeignJournal::request() const {
  BitWriter out;
  out.text(checkpoint);
  out.number(entries.size());
  for (const std::string& entry : entries) out.text(entry);
  return {rules, task, out.take()};
}

std::string answer_for_journal(std::string_view body, const std::function<LoadedWorld(std::string_view)>& load,
                               Parallel& parallel) {
  BitReader in(body);
  const LoadedWorld loaded = load(in.text(most_sandboxed_bytes));
  Simulation& world = *loaded.world;
  world.run_on(parallel);
  RecentRequests requests;
  requests.add(loaded.requests);
  for (size_t left = in.count(); left > 0; --left) {
    JournalEntry entry = decoded_entry(world.game(), world.tick() + 1, in.text(most_sandboxed_bytes));
    // Nobody has seen a tick that crashes, so it is left to the new rules, which may be the mend.
    if (left == 1 && !dry_run(world, entry.inputs, longest_dry_run).survived) break;
    requests.add(entry.requests);
    world.advance(std::move(entry.inputs));
  }
  expect_whole_exchange(in);
  BitWriter out;
  out.text(save_world(Survey(world)));
  write_requests(out, requests.all());
  return out.take();
}

std::optional<std::string> replay_foreign(LoadedWorld& loaded, const ForeignJournal& journal,
                                          const std::function<std::optional<Executable>()>& kept_build, bool anyway) {
  const Tick start = loaded.world->tick();
  const Tick last = start + journal.entries.size();
  try {
    const std::optional<Executable> build = kept_build();
    if (!build) throw Refusal("it was not kept");
    take_answer(loaded, journal.request().answer_from(*build), last);
    spdlog::info("the kept build of the old rules replayed the journal from tick {} to {}", start,
                 loaded.world->tick());
  } catch (const Refusal& failure) {
    const std::string cause =
        fmt::format("ticks {} to {} were journaled under other rules, and the build that wrote them cannot be used: {}",
                    start + 1, last, failure.what());
    if (!anyway) {
      return cause +
             ". To replay them exactly, start that build again and stop it with SIGTERM. Or pass --replay-anyway to "
             "run them under this build's rules, which applies every command but may end otherwise than players saw";
    }
    spdlog::warn("{}", cause);
  }
  return run_under_new_rules(loaded, journal.description,
                             std::span(journal.entries).subspan(loaded.world->tick() - start));
}

std::optional<std::string> replay_foreign(DatabaseCheckpoint& loaded, WorldDatabase& database, Tick last, bool anyway) {
  const ManifestRow& checkpoint = loaded.inventory.manifest;
  if (last == checkpoint.tick) return std::nullopt;
  const std::filesystem::path& file = database.sqlite().file();
  const auto kept_build = [&]() -> std::optional<Executable> {
    if (!Builds::are_kept_in(file.parent_path())) return std::nullopt;
    return Builds(file.parent_path(), Database::Mode::read).program(checkpoint.rules);
  };
  const auto obstacle = replay_foreign(loaded, ForeignJournal::in(database, checkpoint, last), kept_build, anyway);
  if (!obstacle) return std::nullopt;
  return fmt::format("{}: {}. With --discard-journal, the ticks after {} are lost", file.string(), *obstacle,
                     loaded.world->tick());
}

}  // namespace myriad
