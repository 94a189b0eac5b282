#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "author/commands.h"
#include "author/dev_server.h"
#include "author/source_watch.h"

namespace myriad::author {
namespace {

constexpr std::chrono::milliseconds between_looks{100};

struct DevFlags {
  std::string data = dev_data_folder;
  int64_t port = 8080;
  std::vector<std::string> serve_flags;
};

std::atomic<bool> interrupted = false;

void announce(const std::string& line) {
  fmt::print("{}\n", line);
  (void)std::fflush(stdout);
}

// False if the change was not taken.
bool take_change(const Project& project, SourceWatch& watch, DevServer& server, bool balance_alone) {
  const auto start = std::chrono::steady_clock::now();
  const bool was_running = server.is_running();
  std::optional<std::string> complaint;
  try {
    complaint = balance_alone ? server.take_balance() : watch.try_to_build();
    if (!complaint && !balance_alone) complaint = server.take_build();
  } catch (const std::runtime_error& failure) {
    complaint = std::string(failure.what()) + '\n';
  }
  server.show(complaint.value_or(""));
  if (complaint) {
    fmt::print(stderr, "{}", *complaint);
    announce(server.is_running() ? "Not loaded. The world runs on as it was." : "Not started. Waiting for a change.");
  } else if (was_running) {
    announce(fmt::format("Loaded in {:.1f} s.",
                         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()));
  } else {
    announce(fmt::format("Serving {}, and watching for changes. Open {}", project.name(), server.url()));
  }
  return !complaint;
}

int run_dev(const DevFlags& flags) {
  Project project;
  DevServer server(project, flags.data, flags.port, flags.serve_flags);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) (void)std::signal(signal, [](int) { interrupted = true; });
  SourceWatch watch(project, flags.data);
  bool built = take_change(project, watch, server, false);
  for (bool ran = server.is_running(); !interrupted; std::this_thread::sleep_for(between_looks)) {
    if (std::exchange(ran, server.is_running()) && !ran && !interrupted)
      announce("The server has stopped. It starts again on the next change.");
    const std::set<std::filesystem::path> changed = watch.changes();
    if (changed.empty()) continue;
    const bool balance_alone = built && ran && changed == std::set{project.balance()};
    built = take_change(project, watch, server, balance_alone) || balance_alone;
  }
  return 0;
}

}  // namespace

cli::Command dev_command() {
  auto flags = std::make_shared<DevFlags>();
  return {
      .name = "dev",
      .help = "Serve the game in this folder, and rebuild it on each change, keeping its world and its open pages",
      .flags =
          {{.name = "--data",
            .help = "The folder that keeps the world; ./world by default",
            .value = &flags->data,
            .is_path = true},
           {.name = "--port", .help = "8080 by default; 0 picks a free one", .value = &flags->port, .most = UINT16_MAX},
           {.name = "SERVE_FLAGS", .help = "After --, further flags for `serve`", .value = &flags->serve_flags}},
      .run = refusing_file_errors([flags] { return run_dev(*flags); })};
}

}  // namespace myriad::author
