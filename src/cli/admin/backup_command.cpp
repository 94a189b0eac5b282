#include "cli/admin/backup_command.h"

#include <fmt/chrono.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "base/acting_owner.h"
#include "cli/cluster/cluster_backup.h"
#include "cli/cluster/role_flags.h"
#include "cli/serve/data_folder.h"
#include "cli/tools/saved_world.h"
#include "protocol/session/messages.h"
#include "schema/json.h"
#include "server/config.h"
#include "server/thread_pool.h"
#include "sim/query/region_lookup.h"
#include "store/backup/backup.h"
#include "store/backup/backup_rotation.h"
#include "store/backup/restore.h"
#include "store/journal/roll_forward.h"

namespace myriad::cli {
namespace {

struct BackupFlags {
  std::string data;
  std::string to;
  std::string from;
  cluster::NatsOptions nats;
  std::optional<int64_t> tick;
  int64_t first = 0;
  std::optional<int64_t> last;
  RestoreOptions migration;
  bool rotate = false;
  int64_t keep_latest = StorageConfig().backups_kept;
  int64_t keep_daily = StorageConfig().daily_backups_kept;
  int64_t keep_weekly = StorageConfig().weekly_backups_kept;
  bool replay = false;
  bool json = false;
};

void refuse_a_cluster(const std::string& folder) {
  if (holds_a_cluster(folder))
    throw Refusal(fmt::format("{0} holds a cluster's logs; `backup --data {0}` makes a backup of them", folder));
}

int take_backup(const BackupFlags& flags, const Games& games) {
  if (flags.data.empty() && flags.to.empty()) throw Refusal("--nats needs --to, the folder for backups");
  const ActingOwner owner(flags.data);
  const std::filesystem::path backups = backups_folder(flags.data, flags.to);
  const std::string_view label = flags.rotate ? unchecked_label : "manual";
  std::filesystem::path made =
      !flags.nats.urls.empty() || holds_a_cluster(flags.data)
          ? back_up_cluster(flags.data, flags.nats, backups, label, games, flags.migration.accept_loss)
          : back_up(flags.data, backups, label);
  bool checking = false;
  const auto check = [&] {
    checking = true;
    check_data(made, games, false, *start_threads(0));
    checking = false;
  };
  try {
    if (flags.rotate) {
      made = rotate_in(made,
                       {static_cast<size_t>(flags.keep_latest), static_cast<size_t>(flags.keep_daily),
                        static_cast<size_t>(flags.keep_weekly)},
                       check);
    } else {
      check();
    }
  } catch (const Refusal& fault) {
    if (!checking) throw;
    fmt::print(stderr, "The copy in {} fails its check: {}\n", made.string(), fault.what());
    return exit_failed_check;
  }
  fmt::print("{}\n", flags.json ? json_text({{"backup", made.string()}}) : "Backed up to " + made.string());
  return 0;
}

void print_examination(const CheckedData& found, bool json) {
  if (!found.world) {
    fmt::print("{}\n", json ? json_text({{"sound", true}, {"accounts", found.accounts}})
                            : fmt::format("Sound: {} accounts, and no world", found.accounts));
    return;
  }
  const Survey survey(*found.world);
  const std::string hash = fmt::format("{:016x}", survey.hash());
  const ManifestRow& oldest = found.checkpoints.front();
  if (json) {
    Json checkpoints = Json::array();
    for (const ManifestRow& made : found.checkpoints) {
      checkpoints.push_back({{"tick", made.tick}, {"unix_time", made.unix_time}});
    }
    fmt::print("{}\n", json_text({{"sound", true},
                                  {"tick", found.world->tick()},
                                  {"hash", hash},
                                  {"units", survey.census().entities},
                                  {"accounts", found.accounts},
                                  {"first_tick", oldest.tick},
                                  {"last_tick", found.last_tick},
                                  {"replayed_from", found.replayed_from},
                                  {"same_rules", found.same_rules},
                                  {"checkpoints", checkpoints}}));
    return;
  }
  fmt::print("Sound: {} accounts, and {} entities at tick {}, hash {}, replayed from tick {}\n", found.accounts,
             survey.census().entities, found.world->tick(), hash, found.replayed_from);
  fmt::print("It can be rewound to any tick from {} ({:%F %T} UTC) to {}\n", oldest.tick, fmt::gmtime(oldest.unix_time),
             found.last_tick);
  if (found.unreplayable) fmt::print("Its journal was not replayed: {}\n", *found.unreplayable);
}

int check_backup(const BackupFlags& flags, const Games& games) {
  refuse_a_cluster(flags.data);
  expect_data_in(flags.data);
  const std::unique_ptr<Parallel> threads = start_threads(0);
  try {
    print_examination(check_data(flags.data, games, flags.replay, *threads), flags.json);
    return 0;
  } catch (const Refusal& fault) {
    fmt::print(stderr, "{}\n", fault.what());
    if (flags.json) fmt::print("{}\n", json_text({{"sound", false}, {"fault", fault.what()}}));
    return exit_failed_check;
  }
}

int restore_backup(const BackupFlags& flags, const Games& games) {
  if (flags.from.empty() && !flags.tick) throw Refusal("restore needs --from BACKUP, --tick T, or both");
  const std::unique_ptr<Parallel> threads = start_threads(0);
  const std::string& from = flags.from.empty() ? flags.data : flags.from;
  if (!flags.from.empty()) refuse_a_cluster(from);
  const Restoration done = holds_a_cluster(flags.data)
                               ? restore_cluster(flags.data, from, flags.tick, games, *threads, flags.migration)
                               : restore(flags.data, from, flags.tick, games, *threads, flags.migration);
  if (flags.json) {
    fmt::print("{}\n",
               json_text({{"tick", done.tick}, {"accounts", done.accounts}, {"replaced", done.replaced.string()}}));
    return 0;
  }
  fmt::print("Restored {} to tick {}, with {} accounts\n", flags.data, done.tick, done.accounts);
  if (!done.replaced.empty()) fmt::print("What was there is now in {}\n", done.replaced.string());
  return 0;
}

Json json_of_entry(const JournalEntry& entry) {
  Json inputs = Json::array();
  for (const Input& input : entry.inputs) {
    Json to = Json::array();
    for (const Id id : input.to) to.push_back(json_of(id));
    inputs.push_back(
        {{"type", input.body.type().name}, {"to", to}, {"body", json_of(input.body.type(), input.body.data())}});
  }
  return {{"tick", entry.tick}, {"inputs", inputs}};
}

int print_journal(const BackupFlags& flags, const Games& games) {
  WorldDatabase database(world_file_in(flags.data), Database::Mode::read);
  const Transaction moment(database.sqlite(), Transaction::Mode::read);
  const std::vector<ManifestRow> checkpoints = database.manifests();
  for (size_t i = 0; i < checkpoints.size(); ++i) {
    const Tick first = std::max<Tick>(checkpoints[i].tick + 1, flags.first);
    const Tick last = std::min<Tick>(i + 1 < checkpoints.size() ? checkpoints[i + 1].tick : database.last_journaled(),
                                     flags.last.value_or(INT64_MAX));
    if (first > last) continue;
    const auto game =
        std::ranges::find(games, checkpoints[i].rules, [](const Game* known) { return protocol::rules_hash(*known); });
    if (game == games.end()) {
      fmt::print(stderr, "ticks {} to {} are left out: only the build that journaled them can read them\n", first,
                 last);
      continue;
    }
    for (Tick tick = first; tick <= last; ++tick) print_entry(journaled(database, **game, tick));
  }
  return 0;
}

}  // namespace

void print_entry(const JournalEntry& entry) {
  if (!entry.inputs.empty()) fmt::print("{}\n", json_text(json_of_entry(entry)));
}

Command backup_command(const Games& games) {
  auto flags = std::make_shared<BackupFlags>();
  const auto running = [&](int (*action)(const BackupFlags&, const Games&)) {
    return [flags, games, action] {
      spdlog::set_default_logger(spdlog::stderr_logger_mt("myriad"));
      if (flags->nats.urls.empty()) flags->data = given_or_default_folder(flags->data, games);
      return action(*flags, games);
    };
  };
  const Flag source = {.name = "--data",
                       .help = "A data directory or a backup; serve's by default",
                       .value = &flags->data,
                       .is_path = true};
  const Command check = {
      .name = "check",
      .help = "Read all of a backup or a data directory, and load its world",
      .flags = {source,
                {.name = "--replay",
                 .help = "Also replay the whole journal, and compare the result with the last checkpoint",
                 .value = &flags->replay},
                json_flag(flags->json)},
      .run = running(check_backup)};
  const Command restore = {.name = "restore",
                           .help = "Put a backup in place, or rewind; what was there is moved aside",
                           .flags = {{.name = "--data",
                                      .help = "The data directory to restore",
                                      .value = &flags->data,
                                      .required = true,
                                      .is_path = true},
                                     {.name = "--from",
                                      .help = "The backup; the data directory itself by default",
                                      .value = &flags->from,
                                      .is_path = true},
                                     {.name = "--tick", .help = "The last tick to keep", .value = &flags->tick},
                                     replay_anyway_flag(flags->migration.replay_anyway),
                                     accept_loss_flag(flags->migration.accept_loss),
                                     json_flag(flags->json)},
                           .run = running(restore_backup)};
  const Command journal = {.name = "journal",
                           .help = "Print each tick's inputs as a line of JSON",
                           .flags = {source,
                                     {.name = "--first", .help = "The first tick to print", .value = &flags->first},
                                     {.name = "--last", .help = "The last tick to print", .value = &flags->last}},
                           .run = running(print_journal)};
  const auto kept = [](std::string name, std::string_view what, int64_t& count, int64_t least) {
    return Flag{std::move(name), fmt::format("With --rotate, {}; {} by default", what, count), &count, least,
                StorageConfig::most_backups};
  };
  return {.name = "backup",
          .help = "Back up a data directory or a cluster, even while it is served",
          .flags = joined({{{.name = "--data",
                             .help = "The data directory; serve's by default",
                             .value = &flags->data,
                             .is_path = true},
                            {.name = "--to",
                             .help = "The folder for backups; DATA/backups by default",
                             .value = &flags->to,
                             .is_path = true},
                            {.name = "--rotate",
                             .help = "Make it a scheduled backup, and once it is checked remove older ones",
                             .value = &flags->rotate},
                            kept("--keep-latest", "how many of the latest to keep", flags->keep_latest, 1),
                            kept("--keep-daily", "how many days keep their last", flags->keep_daily, 0),
                            kept("--keep-weekly", "how many weeks keep their last", flags->keep_weekly, 0),
                            accept_loss_flag(flags->migration.accept_loss),
                            json_flag(flags->json)},
                           declare_nats(flags->nats, false)}),
          .run = running(take_backup),
          .subcommands = {check, restore, journal}};
}

}  // namespace myriad::cli
