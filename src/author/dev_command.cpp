#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <map>
#include <thread>

#include "author/commands.h"
#include "author/dev_server.h"
#include "import/refusal.h"

namespace myriad::author {
namespace {

constexpr std::chrono::milliseconds between_looks{100};
constexpr size_t most_watched_files = 20'000;

struct DevFlags {
  std::string data = dev_data_folder;
  int64_t port = 8080;
  std::vector<std::string> serve_flags;
};

std::atomic<bool> interrupted = false;

using Stamps = std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, uintmax_t>>;

// An editor may take a file away while this looks, so errors only leave it out.
Stamps stamps_in(const Project& project, const std::filesystem::path& data) {
  Stamps stamps;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(project.root(), error), end; entry != end;
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    const std::string name = path.filename();
    if (name.starts_with('.') || name.ends_with('~') || name.ends_with(".log") || name == "node_modules" ||
        path == data || path == project.build_folder() || path == project.root() / "dist") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(error)) {
      stamps[path] = {entry->last_write_time(error), entry->file_size(error)};
    }
    if (stamps.size() > most_watched_files)
      throw Refusal(
          fmt::format("{} holds over {} files, too many to watch", project.root().string(), most_watched_files));
  }
  return stamps;
}

void announce(const std::string& line) {
  fmt::print("{}\n", line);
  (void)std::fflush(stdout);
}

// False if the change was not taken.
bool take_change(Project& project, DevServer& server, bool balance_alone) {
  const auto start = std::chrono::steady_clock::now();
  const bool was_running = server.is_running();
  std::optional<std::string> complaint;
  try {
    complaint = balance_alone ? server.take_balance() : project.try_to_build();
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
  const std::filesystem::path data = (weakly_canonical(std::filesystem::absolute(flags.data)) / "").parent_path();
  Stamps seen = stamps_in(project, data);
  bool built = take_change(project, server, false);
  for (bool ran = server.is_running(); !interrupted; std::this_thread::sleep_for(between_looks)) {
    if (std::exchange(ran, server.is_running()) && !ran && !interrupted)
      announce("The server has stopped. It starts again on the next change.");
    Stamps now = stamps_in(project, data);
    if (now == seen) continue;
    if (now.contains(project.balance())) seen[project.balance()] = now[project.balance()];
    const bool balance_alone = built && ran && now == seen;
    seen = std::move(now);
    built = take_change(project, server, balance_alone) || balance_alone;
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
          {{.name = "--data", .help = "The folder that keeps the world; ./world by default", .value = &flags->data},
           {.name = "--port", .help = "8080 by default; 0 picks a free one", .value = &flags->port, .most = UINT16_MAX},
           {.name = "SERVE_FLAGS", .help = "After --, further flags for `serve`", .value = &flags->serve_flags}},
      .run = refusing_file_errors([flags] { return run_dev(*flags); })};
}

}  // namespace myriad::author
