#include "store/sqlite/sqlite_store.h"

#include <spdlog/spdlog.h>

#include "protocol/session/messages.h"
#include "store/backup/backup.h"
#include "store/journal/foreign_journal.h"

namespace myriad {
namespace {

// Each write takes two pages or more, however little it holds.
constexpr size_t most_seconds_deferred = 5;

StoredRules rules_of(const Game& game) {
  return {protocol::rules_hash(game), std::string(game.name), game.version, game.description()};
}

}  // namespace

SqliteStore::SqliteStore(const std::filesystem::path& directory, std::span<const Game* const> games,
                         const std::function<NewWorld()>& create, StoreOptions options)
    : options_(std::move(options)),
      directory_(directory),
      database_(directory / world_file_name, Database::Mode::create) {
  if (const std::vector<ManifestRow> manifests = database_.manifests(); manifests.empty()) {
    begin(create());
  } else {
    resume(manifests.back(), games);
  }
  recovered_requests_ = requests_.all();
  // If a deferred tick crashed, it is about to again, and this time it must be in the journal to be repaired.
  defers_after_ =
      world_->tick() + (resumed_ ? 2 * most_seconds_deferred * static_cast<Tick>(world_->game().ticks_per_second) : 0);
  if (options_.own_thread) writer_->start();
}

void SqliteStore::start_writer(Inventory inventory, Tick durable) {
  const auto second = static_cast<Tick>(world_->game().ticks_per_second);
  options_.checkpoint_ticks = options_.checkpoint_ticks.value_or(options_.checkpoint_period.count() * second);
  world_->run_on(*options_.parallel);
  // Whatever a checkpoint that was cut short left behind.
  database_.cut_after(inventory.manifest, durable);
  capture_.emplace(*world_);
  writer_.emplace(database_, world_->game(), std::move(inventory), durable,
                  options_.rewind_ticks.value_or(options_.rewind_window.count() * second), options_.slice_bytes);
}

void SqliteStore::begin(NewWorld made) {
  world_ = std::move(made.world);
  origin_ = std::move(made.origin);
  requests_.add(made.requests);
  start_writer({}, world_->tick());
  database_.put_origin(origin_);
  database_.put_rules(rules_of(world_->game()));
  save_now(whole_snapshot(*world_));
}

void SqliteStore::resume(const ManifestRow& latest, std::span<const Game* const> games) {
  resumed_ = true;
  origin_ = database_.origin();
  DatabaseCheckpoint loaded = load_checkpoint(database_, latest, games);
  const Tick last = std::max(database_.last_journaled(), latest.tick);
  if (protocol::rules_hash(loaded.world->game()) != latest.rules) return upgrade(std::move(loaded), last);
  world_ = std::move(loaded.world);
  requests_.add(loaded.requests);
  start_writer(std::move(loaded.inventory), last);
  recover_through(last);
}

void SqliteStore::upgrade(DatabaseCheckpoint loaded, Tick last) {
  loaded.world->run_on(*options_.parallel);
  const std::optional<std::string> obstacle = replay_foreign(loaded, database_, last, options_.replay_anyway);
  if (obstacle && !options_.discard_journal) throw Refusal(*obstacle);
  if (const auto objection = loaded.migration.objection(); objection && !options_.accept_loss)
    throw Refusal(fmt::format("{}: {}", database_.sqlite().file().string(), *objection));

  const Tick tick = loaded.world->tick();
  const bool replayed = tick != loaded.inventory.manifest.tick;
  if (options_.always_back_up || loaded.migrated || obstacle || (replayed && options_.replay_anyway)) {
    const std::filesystem::path folder = backups_folder(directory_.path(), options_.backups);
    spdlog::info("the world as it was is kept in {}", back_up(directory_.path(), folder, "upgrade").string());
  }
  if (obstacle) spdlog::warn("discarding ticks {} to {}", tick + 1, last);
  log_migration(loaded);
  world_ = std::move(loaded.world);
  requests_.add(loaded.requests);
  start_writer(std::move(loaded.inventory), tick);
  database_.put_rules(rules_of(world_->game()));
  save_now(loaded.migrated || replayed ? whole_snapshot(*world_) : capture_->finish(*world_));
}

void SqliteStore::recover_through(Tick last) {
  if (last == world_->tick()) return;
  spdlog::info("the last stop was not clean; replaying ticks {} to {}", world_->tick() + 1, last);
  replay(database_, *world_, last - 1, requests_);
  JournalEntry entry = journaled(database_, world_->game(), last);
  const size_t inputs_before = entry.inputs.size();
  if (const auto cause = repair_tick(*world_, entry, options_.longest_tick)) {
    save_now(capture_->finish(*world_));
    throw Refusal(fmt::format(
        "{}: {}. The world is saved as of the tick before; mend the rules, and start with --discard-journal",
        database_.sqlite().file().string(), *cause));
  }
  // Nobody has seen this tick's outcome if it crashes, so its inputs may still change.
  if (entry.inputs.size() != inputs_before) {
    database_.put_entries({{last, write_entry(world_->game(), last, entry.inputs, entry.requests)}});
  }
  requests_.add(entry.requests);
  world_->advance(std::move(entry.inputs));
}

void SqliteStore::save_now(WorldSnapshot snapshot) {
  snapshot.requests = requests_.all();
  writer_->add_checkpoint(std::move(snapshot));
  writer_->drain();
}

void SqliteStore::append(Tick tick, std::span<const Input> inputs, std::span<const AppliedRequest> requests) {
  requests_.add(requests);
  deferred_.emplace_back(tick, write_entry(world_->game(), tick, inputs, requests));
  write_deferred();
}

bool SqliteStore::defer(Tick tick, std::span<const Input> inputs) {
  const auto most = most_seconds_deferred * static_cast<size_t>(world_->game().ticks_per_second);
  if (tick <= defers_after_ || tick > writer_->durable_through() + most) return false;
  deferred_.emplace_back(tick, write_entry(world_->game(), tick, inputs, {}));
  return true;
}

void SqliteStore::write_deferred() { writer_->add_entries(std::exchange(deferred_, {})); }

void SqliteStore::applied(const Simulation& world) {
  if (writer_->checkpoint_pending() || world.tick() - writer_->checkpointed_at() < *options_.checkpoint_ticks) return;
  if (std::optional<WorldSnapshot> snapshot = capture_->advance(world, options_.capture_bytes_per_tick)) {
    snapshot->requests = requests_.all();
    write_deferred();
    writer_->add_checkpoint(std::move(*snapshot));
  }
}

void SqliteStore::close() {
  writer_->stop();
  write_deferred();
  writer_->drain();
  replay(database_, *world_, writer_->durable_through(), requests_);
  if (world_->tick() != writer_->checkpointed_at()) save_now(capture_->finish(*world_));
}

}  // namespace myriad
