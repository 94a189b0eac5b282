// Prints the inputs that a cluster's journal still holds.
#include "cli/backup_command.h"
#include "cli/cluster/commands.h"
#include "cli/cluster/role_flags.h"
#include "cluster/checkpoints.h"
#include "cluster/premises.h"
#include "import/refusal.h"
#include "protocol/messages.h"
#include "server/logging.h"

namespace myriad::cli {
namespace {

int print_cluster_journal(cluster::NatsOptions nats, const Games& games) {
  nats.only_reads = true;
  start_logging({.level = LogLevel::warning});
  const std::unique_ptr<cluster::Link> link = connect_to_nats(nats);
  cluster::Logbook logbook = cluster::impatient_logbook(*link);
  const cluster::Manifest first = cluster::checkpoints_since_upgrade(logbook).front();
  const Game& game = first.game_among(games);
  if (first.rules != protocol::rules_hash(game)) throw Refusal("only the build that wrote the journal can read it");
  read_journal(logbook, first,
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
