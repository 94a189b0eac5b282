#include "cli/commands.h"

#include "cli/admin/admin_command.h"
#include "cli/admin/backup_command.h"
#include "cli/admin/replay_helper_command.h"
#include "cli/admin/upgrade_command.h"
#include "cli/bots/bots_command.h"
#include "cli/cluster/commands.h"
#include "cli/play/play_command.h"
#include "cli/serve/serve_command.h"
#include "cli/serve/service_command.h"
#include "cli/tools/bench_command.h"
#include "cli/tools/map_command.h"
#include "cli/tools/path_command.h"
#include "cli/tools/replay_commands.h"
#include "cli/tools/schema_command.h"
#include "cli/tools/sim_command.h"
#include "cli/tools/subtree_commands.h"
#include "cli/tools/trace_command.h"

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
