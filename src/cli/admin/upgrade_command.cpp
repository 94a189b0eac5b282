#include "cli/admin/upgrade_command.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "cli/cluster/cluster_backup.h"
#include "cli/serve/data_folder.h"
#include "cli/tools/saved_world.h"
#include "schema/json.h"
#include "server/thread_pool.h"
#include "store/backup/restore.h"
#include "store/journal/crash.h"
#include "store/sqlite/sqlite_store.h"

namespace myriad::cli {
namespace {

constexpr int64_t most_trial_ticks = 100'000;

struct UpgradeFlags {
  std::string data;
  std::string backups;
  int64_t ticks = 20;
  bool dry_run = false;
  bool discard_journal = false;
  bool replay_anyway = false;
  bool accept_loss = false;
  bool json = false;
};

// Why the copy in memory did not last, if it did not.
std::optional<std::string> try_out(Simulation& world, int64_t ticks) {
  for (int64_t tick = 0; tick < ticks; ++tick) {
    if (const DryRun trial = dry_run(world, {}, longest_dry_run); !trial.survived) {
      return fmt::format(
          "{} crashes on tick {} ({})",
          trial.culprit == Id::none ? "the engine" : "the rule of " + rule_holder(world.game(), trial.culprit),
          world.tick() + 1, trial.cause);
    }
    world.advance();
  }
  return std::nullopt;
}

void print_trial(const CheckedData& found, const UpgradeFlags& flags, Tick tick, bool survived) {
  if (found.migration.changes.empty()) fmt::print("The rules differ, but no stored value would change\n");
  for (const std::string& change : found.migration.lines()) fmt::print("{}\n", change);
  if (survived) fmt::print("The world of tick {} opened and ran {} ticks. Nothing was written\n", tick, flags.ticks);
  if (const uint64_t lost = found.migration.values_lost(); lost != 0)
    fmt::print("Stored values that would be lost: {}. The upgrade is refused without --accept-loss\n", lost);
  if (found.unreplayable)
    fmt::print("A clean stop of its server must come first. Failing that, {}\n", *found.unreplayable);
}

// Returns the tick that it ends at.
Tick upgrade_store(const UpgradeFlags& flags, const Games& games, Parallel& parallel) {
  const auto no_world = [&]() -> NewWorld { throw Refusal(flags.data + ": no world has been saved here yet"); };
  SqliteStore store(flags.data, games, no_world,
                    {.discard_journal = flags.discard_journal,
                     .replay_anyway = flags.replay_anyway,
                     .accept_loss = flags.accept_loss,
                     .backups = flags.backups,
                     .always_back_up = true,
                     .parallel = &parallel});
  store.close();
  return store.world().tick();
}

int run_upgrade(const UpgradeFlags& flags, const Games& games) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("myriad"));
  if (holds_a_cluster(flags.data))
    throw Refusal(flags.data +
                  " holds a cluster, which upgrades when it starts, and refuses if that would lose a value");
  const std::unique_ptr<Parallel> threads = start_threads(0);
  CheckedData found = check_data(flags.data, games, false, *threads);
  if (!found.world) throw Refusal(flags.data + ": it holds no world, and accounts need no upgrade");
  Tick tick = found.world->tick();
  const std::optional<std::string> crash = found.same_rules ? std::nullopt : try_out(*found.world, flags.ticks);
  found.world.reset();

  const bool upgrading = !flags.dry_run && !crash;
  if (upgrading) tick = upgrade_store(flags, games, *threads);
  if (crash) fmt::print(stderr, "under this build, {}; {} is unchanged\n", *crash, flags.data);
  if (flags.json) {
    Json losses = Json::object();
    for (const auto& [what, count] : found.migration.changes) {
      if (count != 0) losses[what] = count;
    }
    fmt::print("{}\n", json_text({{"tick", tick},
                                  {"same_rules", found.same_rules},
                                  {"changes", found.migration.lines()},
                                  {"values_lost", found.migration.values_lost()},
                                  {"losses", losses},
                                  {"unreplayable_ticks", found.last_tick - std::min(tick, found.last_tick)},
                                  {"survived", !crash},
                                  {"upgraded", upgrading}}));
  } else if (found.same_rules) {
    fmt::print("The world is under this build's rules already{}\n",
               upgrading ? fmt::format(", and ends with a checkpoint at tick {}", tick) : "");
  } else if (upgrading) {
    fmt::print("Upgraded the world at tick {}\n", tick);
  } else {
    print_trial(found, flags, tick, !crash);
  }
  return crash ? exit_failed_check : 0;
}

}  // namespace

Command upgrade_command(const Games& games) {
  auto flags = std::make_shared<UpgradeFlags>();
  return {.name = "upgrade",
          .help = "Bring a kept world under this build's rules, after a trial and a backup",
          .flags = {{.name = "--data",
                     .help = "The data directory; serve's by default",
                     .value = &flags->data,
                     .is_path = true},
                    {.name = "--dry-run",
                     .help = "Only say what would change, and try it; safe while serving",
                     .value = &flags->dry_run},
                    {.name = "--ticks",
                     .help = "How many ticks the trial runs; 20 by default",
                     .value = &flags->ticks,
                     .most = most_trial_ticks},
                    {.name = "--backups",
                     .help = "The folder for backups; DATA/backups by default",
                     .value = &flags->backups,
                     .is_path = true},
                    {.name = "--discard-journal",
                     .help = "Lose the ticks that other rules journaled, if they cannot be replayed",
                     .value = &flags->discard_journal},
                    replay_anyway_flag(flags->replay_anyway),
                    accept_loss_flag(flags->accept_loss),
                    json_flag(flags->json)},
          .run = [flags, games] {
            flags->data = given_or_default_folder(flags->data, games);
            return run_upgrade(*flags, games);
          }};
}

}  // namespace myriad::cli
