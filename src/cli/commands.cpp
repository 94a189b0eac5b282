#include "cli/commands.h"

#include "cli/admin_command.h"
#include "cli/backup_command.h"
#include "cli/bench_command.h"
#include "cli/bots_command.h"
#include "cli/cluster/commands.h"
#include "cli/map_command.h"
#include "cli/path_command.h"
#include "cli/play_command.h"
#include "cli/replay_commands.h"
#include "cli/replay_helper_command.h"
#include "cli/schema_command.h"
#include "cli/serve_command.h"
#include "cli/service_command.h"
#include "cli/sim_command.h"
#include "cli/subtree_commands.h"
#include "cli/trace_command.h"
#include "cli/upgrade_command.h"

namespace myriad::cli {

std::vector<Command> all_commands(const Games& games) {
  std::vector<Command> commands;
  commands.push_back(serve_command(games));
  commands.push_back(cluster_command(games));
  commands.push_back(coordinator_command(games));
  commands.push_back(worker_command(games));
  commands.push_back(gateway_command(games));
  commands.push_back(convert_command(games));
  commands.push_back(journal_command(games));
  commands.push_back(play_command(games));
  commands.push_back(admin_command(games));
  commands.push_back(sim_command(games));
  commands.push_back(bots_command(games));
  commands.push_back(replay_command(games));
  commands.push_back(record_command(games));
  commands.push_back(desync_command(games));
  commands.push_back(trace_command(games));
  commands.push_back(export_command(games));
  commands.push_back(import_command(games));
  commands.push_back(backup_command(games));
  commands.push_back(upgrade_command(games));
  commands.push_back(prepare_service_command());
  commands.push_back(replay_helper_command(games));
  commands.push_back(schema_command(games));
  commands.push_back(bench_command());
  commands.push_back(path_command());
  commands.push_back(map_command());
  return commands;
}

}  // namespace myriad::cli
