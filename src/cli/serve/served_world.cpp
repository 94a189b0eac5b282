#include "cli/serve/served_world.h"

#include <spdlog/spdlog.h>

#include <csignal>

#include "base/refusal.h"
#include "cli/cluster/cluster_backup.h"
#include "cli/tools/saved_world.h"
#include "sim/query/region_lookup.h"
#include "store/accounts/account_file.h"
#include "store/journal/crash.h"
#include "store/sqlite/sqlite_store.h"

namespace myriad::cli {
namespace {

constexpr int64_t most_stored_ticks = 1'000'000'000;

// Empty for a flag that was not given.
std::map<std::string, std::string> layout_flags(const WorldFlags& flags) {
  return {{"--scenario", flags.scenario},
          {"--units", flags.units ? std::to_string(*flags.units) : ""},
          {"--seed", flags.seed},
          {"--map", flags.map}};
}

void report_unused_layout(const WorldFlags& flags, SqliteStore& store, const std::string& data) {
  std::map<std::string, std::string> origin = store.origin();
  origin["--seed"] = std::to_string(store.world().charter().seed);
  if (origin["--scenario"].empty()) origin["--scenario"] = store.world().game().scenarios.front();
  for (const auto& [flag, value] : layout_flags(flags)) {
    if (value.empty() || value == origin[flag]) continue;
    spdlog::warn("{} {} is ignored: the world in {} was made {}; use another directory for a new world", flag, value,
                 data, origin[flag].empty() ? "without it" : "with " + origin[flag]);
  }
}

BalanceFile::DigestStore balance_digest_in(const std::filesystem::path& world_file) {
  return {
      .read = [=] { return std::string(WorldDatabase(world_file, Database::Mode::read).origin()[balance_digest_key]); },
      .write =
          [=](const std::string& digest) {
            WorldDatabase database(world_file, Database::Mode::write);
            std::map<std::string, std::string> origin = database.origin();
            origin[balance_digest_key] = digest;
            database.put_origin(origin);
          }};
}

}  // namespace

std::vector<Flag> StorageFlags::declare() {
  const std::vector<Flag> own = {
      {.name = "--checkpoint-ticks",
       .help = "Ticks between checkpoints; a minute's worth by default",
       .value = &checkpoint_ticks,
       .least = 1,
       .most = most_stored_ticks},
      {.name = "--rewind-ticks",
       .help = "How far back the world can be rewound; an hour's worth by default",
       .value = &rewind_ticks,
       .most = most_stored_ticks},
      discard_journal_flag(discard_journal),
      replay_anyway_flag(replay_anyway),
      accept_loss_flag(accept_loss),
  };
  return joined({own, schedule.declare()});
}

ServedWorld::ServedWorld(const WorldFlags& world_flags, const StorageFlags& storage_flags, const Config& config,
                         const Games& games, Parallel& parallel, bool vacant)
    : storage_(storage_flags.schedule.over(config.storage)) {
  // A limit on the size of files then fails a write, as a full disk does, instead of ending the process.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  if (vacant) {
    const Game& game = world_flags.chosen_game(games);
    if (!storage_.data.empty()) {
      lock_ = std::make_unique<DataDirectory>(storage_.data);
      spdlog::info("accounts and replays are kept in {}", storage_.data);
    }
    unkept_ = std::make_unique<Simulation>(
        game, Charter{.settings = Value(*game.settings, game.settings->copy(game.settings->blank))}, Terrain());
    unkept_->run_on(parallel);
  } else if (storage_.data.empty()) {
    unkept_ = world_flags.create(games);
    unkept_->run_on(parallel);
  } else {
    open(world_flags, storage_flags, games, parallel);
  }
  balance_ =
      std::make_unique<BalanceFile>(vacant ? "" : world_flags.balance,
                                    store_ ? balance_digest_in(data() / world_file_name) : BalanceFile::DigestStore());
  balance_->attach(world());
  schedule_ = std::make_unique<BackupSchedule>(storage_);
  reporter_ = std::make_unique<CrashReporter>(world(), config.log.format == LogFormat::json);
}

ServedWorld::~ServedWorld() = default;

void ServedWorld::open(const WorldFlags& world_flags, const StorageFlags& storage_flags, const Games& games,
                       Parallel& parallel) {
  if (holds_a_cluster(data()))
    throw Refusal(fmt::format("{} holds a cluster's world; run it with `cluster`, or see `convert`", storage_.data));
  store_ = std::make_unique<SqliteStore>(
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
  }
  spdlog::info("{} {} at tick {}, hash {:016x}", store_->resumed() ? "resumed the world in" : "made a new world in",
               storage_.data, world().tick(), Survey(world()).hash());
}

Simulation& ServedWorld::world() { return store_ ? store_->world() : *unkept_; }

Journal& ServedWorld::journal() { return store_ ? static_cast<Journal&>(*store_) : no_journal_; }

std::string ServedWorld::trouble() const { return store_ ? store_->writer().trouble() : ""; }

void ServedWorld::tend(Server& server) { balance_->tend(server, hangups_.take()); }

void ServedWorld::close() {
  schedule_->stop();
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
