#include "cli/admin/replay_helper_command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/files.h"
#include "base/refusal.h"
#include "cli/tools/replay_run.h"
#include "cluster/log/upgrade.h"
#include "protocol/session/messages.h"
#include "server/thread_pool.h"
#include "store/journal/foreign_journal.h"

namespace myriad::cli {
namespace {

std::string helper_answer(const HelperRequest& request, const Games& games) {
  const Game* game = game_with_rules(games, request.rules);
  if (game == nullptr) throw Refusal(fmt::format("this build has no game with the rules {:016x}", request.rules));
  if (request.task == HelperRequest::Task::recording) return answer_for_recording(request.body, games);
  const auto load = [&](std::string_view checkpoint) {
    return request.task == HelperRequest::Task::server_journal ? read_handed_checkpoint(checkpoint, *game)
                                                               : cluster::read_handed_checkpoint(checkpoint, *game);
  };
  return answer_for_journal(request.body, load, *start_threads(0));
}

int run_replay_helper(const Games& games) {
  // Rules may print, and that must stay out of the answer.
  const int out = dup(STDOUT_FILENO);
  if (out < 0 || dup3(STDERR_FILENO, STDOUT_FILENO, 0) < 0) throw Refusal("there is no output to answer on");
  const std::string answer =
      helper_answer(HelperRequest::read(read_file("/proc/self/fd/0", most_sandboxed_bytes)), games);
  for (std::string_view left = answer; !left.empty();) {
    const ssize_t written = write(out, left.data(), left.size());
    if (written <= 0) throw Refusal("cannot write the answer");
    left.remove_prefix(static_cast<size_t>(written));
  }
  return 0;
}

}  // namespace

Command replay_helper_command(const Games& games) {
  return {.name = std::string(replay_helper_command_name),
          .help = "Replay what ran under this build's rules; a later build runs this by itself",
          .run = [games] { return run_replay_helper(games); }};
}

}  // namespace myriad::cli
