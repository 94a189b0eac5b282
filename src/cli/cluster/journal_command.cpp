// Prints the inputs that a cluster's journal still holds.
#include "base/logging.h"
#include "base/refusal.h"
#include "cli/admin/backup_command.h"
#include "cli/cluster/commands.h"
#include "cli/cluster/role_flags.h"
#include "cluster/log/checkpoints.h"
#include "cluster/process/role_environment.h"
#include "protocol/session/messages.h"

namespace myriad::cli {
namespace {

int print_cluster_journal(cluster::NatsOptions nats, const Games& games) {
  nats.only_reads = true;
  start_logging({.level = LogLevel::warning});
  const std::unique_ptr<cluster::Link> link = connect_to_nats(nats);
  cluster::DurableLog durable_log = cluster::log_with_retry_limit(*link);
  const cluster::ManifestEntry first = cluster::checkpoints_since_upgrade(durable_log).front();
  const Game& game = first.game_among(games);
  if (first.rules != protocol::rules_hash(game)) throw Refusal("only the build that wrote the journal can read it");
  read_journal(durable_log, first,
               [&](Tick tick, const std::string& entry) { print_entry(cluster::entry_from(game, tick, entry)); });
  return 0;
}

}  // namespace

Command journal_command(const Games& games) {
  auto nats = std::make_shared<cluster::NatsOptions>();
  return {.name = "journal",
          .help = "Print the inputs in a cluster's journal, as a line of JSON for each tick",
          .flags = declare_nats(*nats),
          .run = [nats, games] { return print_cluster_journal(*nats, games); }};
}

}  // namespace myriad::cli
