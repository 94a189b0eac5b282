#include "cli/served_world.h"

#include <spdlog/spdlog.h>

#include <atomic>
#include <csignal>

#include "import/files.h"
#include "import/rule_file.h"
#include "schema/inspect.h"
#include "server/server.h"
#include "sim/survey.h"
#include "store/backup.h"
#include "store/crash.h"
#include "store/world_store.h"

namespace myriad::cli {
namespace {

constexpr int64_t most_stored_ticks = 1'000'000'000;
constexpr int64_t minutes_in_a_year = 525'600;
constexpr int64_t most_backups_kept = 10'000;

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
      {.name = "--data", .help = "The folder that keeps the world; without one, nothing is kept", .value = &data},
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
       .most = minutes_in_a_year},
      {.name = "--backups-kept",
       .help = "How many scheduled backups to keep; 6 by default",
       .value = &backups_kept,
       .least = 1,
       .most = most_backups_kept},
      {.name = "--discard-journal",
       .help = "Lose the ticks that other rules journaled after their last checkpoint",
       .value = &discard_journal},
  };
}

ServedWorld::ServedWorld(const WorldFlags& world_flags, const StorageFlags& storage, const Games& games,
                         Parallel& parallel)
    : balance_file_(world_flags.balance) {
  (void)std::signal(SIGHUP, [](int) { hung_up = true; });
  // A limit on the size of files then fails a write, as a full disk does, instead of ending the process.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  if (storage.data.empty()) {
    unkept_ = world_flags.create(games);
    unkept_->run_on(parallel);
    spdlog::warn("nothing is kept when this server stops; pass --data DIR for a world that lasts");
  } else {
    open(world_flags, storage, games, parallel);
  }
  reporter_ = std::make_unique<CrashReporter>(world());
}

ServedWorld::~ServedWorld() = default;

void ServedWorld::open(const WorldFlags& world_flags, const StorageFlags& storage, const Games& games,
                       Parallel& parallel) {
  store_ = std::make_unique<WorldStore>(
      storage.data, games, [&] { return NewWorld{world_flags.create(games), layout_flags(world_flags)}; },
      StoreOptions{.checkpoint_ticks = storage.checkpoint_ticks,
                   .rewind_ticks = storage.rewind_ticks,
                   .discard_journal = storage.discard_journal,
                   .backups = storage.backups,
                   .parallel = &parallel});
  if (!world_flags.game.empty() && world_flags.game != world().game().name) {
    throw Refusal(fmt::format("--game: {} holds a world of {}", storage.data, world().game().name));
  }
  if (store_->resumed()) {
    report_unused_layout(world_flags, *store_, storage.data);
    reload_due_ = !balance_file_.empty() && settings_from_file().hash() != world().charter().settings.hash();
  }
  spdlog::info("{} {} at tick {}, hash {:016x}", store_->resumed() ? "resumed the world in" : "made a new world in",
               storage.data, world().tick(), Survey(world()).hash());
  if (storage.backup_minutes == 0) return;
  schedule_ = std::make_unique<BackupSchedule>(storage.data, backups_folder(storage.data, storage.backups),
                                               std::chrono::minutes(storage.backup_minutes), storage.backups_kept);
}

World& ServedWorld::world() { return store_ ? store_->world() : *unkept_; }

Journal& ServedWorld::journal() { return store_ ? static_cast<Journal&>(*store_) : no_journal_; }

std::string ServedWorld::trouble() const { return store_ ? store_->scribe().trouble() : ""; }

Value ServedWorld::settings_from_file() {
  const Game& game = world().game();
  if (balance_file_.empty()) throw Refusal("there is no file to read: the server was started without --balance");
  if (game.rebalance == nullptr) throw Refusal(fmt::format("{} cannot rebalance a running world", game.name));
  const Value balance =
      parse_rule_file(*game.balance, read_file(balance_file_, most_rule_file_bytes), balance_file_, game.check_balance);
  const Result<Value> settings = game.rebalance(world().charter().settings, balance);
  if (!settings) throw Refusal(balance_file_ + ": " + settings.error());
  // The journal would hold the nearest values that fit, and so replay to another world.
  if (const auto fault = first_fault(settings->type(), settings->data())) throw Refusal(balance_file_ + ": " + *fault);
  return *settings;
}

Result<std::string> ServedWorld::reload_balance(Server& server) {
  try {
    const Tick tick = server.submit({{{.body = settings_from_file()}, {}}});
    std::string outcome = fmt::format("the balance in {} takes effect on tick {}", balance_file_, tick);
    spdlog::info("{}", outcome);
    return outcome;
  } catch (const Refusal& refusal) {
    spdlog::error("the balance is unchanged: {}", refusal.what());
    return Error{refusal.what()};
  }
}

void ServedWorld::tend(Server& server) {
  if (hung_up.exchange(false) || std::exchange(reload_due_, false)) (void)reload_balance(server);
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
