#include "cli/upgrade_command.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "schema/json.h"
#include "server/thread_pool.h"
#include "store/backup.h"
#include "store/crash.h"
#include "store/restore.h"
#include "store/world_store.h"

namespace myriad::cli {
namespace {

constexpr int64_t most_trial_ticks = 100'000;

struct UpgradeFlags {
  std::string data;
  std::string backups;
  int64_t ticks = 20;
  bool dry_run = false;
  bool discard_journal = false;
  bool json = false;
};

// Why the copy in memory did not last, if it did not.
std::optional<std::string> try_out(World& world, int64_t ticks) {
  for (int64_t tick = 0; tick < ticks; ++tick) {
    if (const Rehearsal trial = rehearse(world, {}, longest_rehearsal); !trial.survived) {
      return fmt::format(
          "{} crashes on tick {} ({})",
          trial.culprit == Id::none ? "the engine" : "the rule of " + rule_holder(world.game(), trial.culprit),
          world.tick() + 1, trial.cause);
    }
    world.advance();
  }
  return std::nullopt;
}

int run_upgrade(const UpgradeFlags& flags, const Games& games) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("myriad"));
  const std::unique_ptr<Parallel> threads = start_threads(0);
  Examination found = examine(flags.data, games, false, *threads);
  const Tick tick = found.world->tick();
  const Tick unreplayable = found.last_tick - tick;
  const std::string advice = foreign_journal_advice(world_file_in(flags.data), tick, found.last_tick);
  if (unreplayable != 0 && !flags.dry_run && !flags.discard_journal) throw Refusal(advice);
  const std::optional<std::string> crash = found.same_rules ? std::nullopt : try_out(*found.world, flags.ticks);
  found.world.reset();

  const bool upgrading = !flags.dry_run && !crash;
  if (upgrading) {
    const auto no_world = [&]() -> NewWorld { throw Refusal(flags.data + ": no world has been saved here yet"); };
    WorldStore(flags.data, games, no_world,
               {.discard_journal = flags.discard_journal,
                .backups = flags.backups,
                .always_back_up = true,
                .parallel = threads.get()})
        .close();
  }
  if (crash) fmt::print(stderr, "under this build, {}; {} is unchanged\n", *crash, flags.data);
  if (flags.json) {
    fmt::print("{}\n", json_text({{"tick", tick},
                                  {"same_rules", found.same_rules},
                                  {"changes", found.changes},
                                  {"unreplayable_ticks", unreplayable},
                                  {"survived", !crash},
                                  {"upgraded", upgrading}}));
  } else if (found.same_rules) {
    fmt::print("The world is under this build's rules already{}\n",
               upgrading ? fmt::format(", and ends with a checkpoint at tick {}", tick) : "");
  } else if (upgrading) {
    fmt::print("Upgraded the world at tick {}\n", tick);
  } else {
    if (found.changes.empty()) fmt::print("The rules differ, but no stored value would change\n");
    for (const std::string& change : found.changes) fmt::print("{}\n", change);
    if (!crash) fmt::print("The world of tick {} opened and ran {} ticks. Nothing was written\n", tick, flags.ticks);
    if (unreplayable != 0) fmt::print("A clean stop of its server must come first. Failing that, {}\n", advice);
  }
  return crash ? exit_failed_check : 0;
}

}  // namespace

Command upgrade_command(const Games& games) {
  auto flags = std::make_shared<UpgradeFlags>();
  return {.name = "upgrade",
          .help = "Bring a kept world under this build's rules, after a trial and a backup",
          .flags = {{.name = "--data", .help = "The data directory", .value = &flags->data, .required = true},
                    {.name = "--dry-run",
                     .help = "Only say what would change, and try it; safe while serving",
                     .value = &flags->dry_run},
                    {.name = "--ticks",
                     .help = "How many ticks the trial runs; 20 by default",
                     .value = &flags->ticks,
                     .most = most_trial_ticks},
                    {.name = "--backups",
                     .help = "The folder for backups; DATA/backups by default",
                     .value = &flags->backups},
                    {.name = "--discard-journal",
                     .help = "Lose the ticks that other rules journaled after their last checkpoint",
                     .value = &flags->discard_journal},
                    json_flag(flags->json)},
          .run = [flags, games] { return run_upgrade(*flags, games); }};
}

}  // namespace myriad::cli
