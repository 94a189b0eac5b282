#include "cli/served_world.h"

#include <spdlog/spdlog.h>

#include <atomic>
#include <csignal>

#include "cli/cluster/commands.h"
#include "cli/saved_world.h"
#include "import/files.h"
#include "import/rule_file.h"
#include "server/balance.h"
#include "server/server.h"
#include "sim/survey.h"
#include "store/backup.h"
#include "store/crash.h"
#include "store/world_store.h"

namespace myriad::cli {
namespace {

constexpr int64_t most_stored_ticks = 1'000'000'000;

std::atomic<bool> hung_up = false;

// Empty for a flag that was not given.
std::map<std::string, std::string> layout_flags(const WorldFlags& flags) {
  return {{"--scenario", flags.scenario},
          {"--units", flags.units ? std::to_string(*flags.units) : ""},
          {"--seed", flags.seed},
          {"--map", flags.map}};
}

void report_unused_layout(const WorldFlags& flags, WorldStore& store, const std::string& data) {
  std::map<std::string, std::string> origin = store.origin();
  origin["--seed"] = std::to_string(store.world().charter().seed);
  if (origin["--scenario"].empty()) origin["--scenario"] = store.world().game().scenarios.front();
  for (const auto& [flag, value] : layout_flags(flags)) {
    if (value.empty() || value == origin[flag]) continue;
    spdlog::warn("{} {} is ignored: the world in {} was made {}; use another directory for a new world", flag, value,
                 data, origin[flag].empty() ? "without it" : "with " + origin[flag]);
  }
}

}  // namespace

std::vector<Flag> StorageFlags::declare() {
  return {
      {.name = "--checkpoint-ticks",
       .help = "Ticks between checkpoints; a minute's worth by default",
       .value = &checkpoint_ticks,
       .least = 1,
       .most = most_stored_ticks},
      {.name = "--rewind-ticks",
       .help = "How far back the world can be rewound; an hour's worth by default",
       .value = &rewind_ticks,
       .most = most_stored_ticks},
      {.name = "--backups", .help = "The folder for backups; DATA/backups by default", .value = &backups},
      {.name = "--backup-minutes",
       .help = "Minutes between backups; 60 by default, and 0 for none",
       .value = &backup_minutes,
       .most = StorageConfig::most_minutes},
      {.name = "--backups-kept",
       .help = "How many scheduled backups to keep; 6 by default",
       .value = &backups_kept,
       .least = 1,
       .most = StorageConfig::most_backups},
      {.name = "--discard-journal",
       .help = "Lose the ticks that other rules journaled, if they cannot be replayed",
       .value = &discard_journal},
      replay_anyway_flag(replay_anyway),
      accept_loss_flag(accept_loss),
  };
}

StorageConfig StorageFlags::over(StorageConfig config) const {
  if (!backups.empty()) config.backups = backups;
  config.backup_minutes = static_cast<uint32_t>(backup_minutes.value_or(config.backup_minutes));
  config.backups_kept = static_cast<uint32_t>(backups_kept.value_or(config.backups_kept));
  return config;
}

ServedWorld::ServedWorld(const WorldFlags& world_flags, const StorageFlags& storage_flags, const Config& config,
                         const Games& games, Parallel& parallel, bool vacant)
    : storage_(storage_flags.over(config.storage)), balance_file_(vacant ? "" : world_flags.balance) {
  (void)std::signal(SIGHUP, [](int) { hung_up = true; });
  // A limit on the size of files then fails a write, as a full disk does, instead of ending the process.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  if (vacant) {
    const Game& game = world_flags.chosen_game(games);
    if (!storage_.data.empty()) lock_ = std::make_unique<DataDirectory>(storage_.data);
    unkept_ = std::make_unique<World>(
        game, Charter{.settings = Value(*game.settings, game.settings->copy(game.settings->blank))}, Terrain());
    unkept_->run_on(parallel);
  } else if (storage_.data.empty()) {
    unkept_ = world_flags.create(games);
    unkept_->run_on(parallel);
  } else {
    open(world_flags, storage_flags, games, parallel);
  }
  reporter_ = std::make_unique<CrashReporter>(world(), config.log.format == LogFormat::json);
}

ServedWorld::~ServedWorld() = default;

void ServedWorld::open(const WorldFlags& world_flags, const StorageFlags& storage_flags, const Games& games,
                       Parallel& parallel) {
  if (std::error_code ignored; exists(data() / nats_folder_name, ignored) && !exists(data() / world_file_name, ignored))
    throw Refusal(fmt::format("{} holds a cluster's world; run it with `cluster`, or see `convert`", storage_.data));
  store_ = std::make_unique<WorldStore>(
      storage_.data, games, [&] { return NewWorld{world_flags.create(games), layout_flags(world_flags)}; },
      StoreOptions{.checkpoint_ticks = storage_flags.checkpoint_ticks,
                   .rewind_ticks = storage_flags.rewind_ticks,
                   .checkpoint_period = std::chrono::seconds(storage_.checkpoint_seconds),
                   .rewind_window = std::chrono::minutes(storage_.rewind_minutes),
                   .discard_journal = storage_flags.discard_journal,
                   .replay_anyway = storage_flags.replay_anyway,
                   .accept_loss = storage_flags.accept_loss,
                   .backups = storage_.backups,
                   .parallel = &parallel});
  if (!world_flags.game.empty() && world_flags.game != world().game().name) {
    throw Refusal(fmt::format("--game: {} holds a world of {}", storage_.data, world().game().name));
  }
  if (store_->resumed()) {
    report_unused_layout(world_flags, *store_, storage_.data);
    if (std::error_code ignored;
        world().tick() != 0 && !std::filesystem::exists(data() / accounts_file_name, ignored)) {
      spdlog::warn("{} has no {}, so no earlier player can log in; a backup has a copy", storage_.data,
                   accounts_file_name);
    }
    reload_due_ = !balance_file_.empty() && settings_from_file().hash() != world().charter().settings.hash();
  }
  spdlog::info("{} {} at tick {}, hash {:016x}", store_->resumed() ? "resumed the world in" : "made a new world in",
               storage_.data, world().tick(), Survey(world()).hash());
  if (storage_.backup_minutes == 0) return;
  schedule_ = std::make_unique<BackupSchedule>(storage_.data, backups_folder(storage_.data, storage_.backups),
                                               std::chrono::minutes(storage_.backup_minutes), storage_.backups_kept);
}

World& ServedWorld::world() { return store_ ? store_->world() : *unkept_; }

Journal& ServedWorld::journal() { return store_ ? static_cast<Journal&>(*store_) : no_journal_; }

std::string ServedWorld::trouble() const { return store_ ? store_->scribe().trouble() : ""; }

Value ServedWorld::settings_from_file() {
  if (balance_file_.empty()) throw Refusal("there is no file to read: the server was started without --balance");
  return settings_under_balance(world(), read_file(balance_file_, most_rule_file_bytes), balance_file_);
}

void ServedWorld::tend(Server& server) {
  if (!hung_up.exchange(false) && !std::exchange(reload_due_, false)) return;
  try {
    const Tick tick = server.submit({{{.body = settings_from_file()}, {}}});
    spdlog::info("the balance in {} takes effect on tick {}", balance_file_, tick);
    server.gateway().roster().audit("the server loaded the balance in " + balance_file_);
  } catch (const Refusal& refusal) {
    spdlog::error("the balance is unchanged: {}", refusal.what());
  }
}

void ServedWorld::close() {
  schedule_.reset();
  if (!store_) return;
  try {
    store_->close();
  } catch (const Refusal& failure) {
    throw Refusal(fmt::format("{}; there is no final checkpoint, but the journal holds every tick up to {}",
                              failure.what(), store_->durable_through()));
  }
  spdlog::info("saved tick {}, hash {:016x}", world().tick(), Survey(world()).hash());
}

}  // namespace myriad::cli
