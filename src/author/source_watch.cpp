#include "author/source_watch.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

#include "base/refusal.h"

namespace myriad::author {
namespace {

constexpr size_t most_watched_files = 20'000;
constexpr std::chrono::milliseconds time_to_settle{50};
// These two keep a file that is always being written, such as a log, from holding up every build.
constexpr std::chrono::seconds longest_wait_for_a_writer{5};
constexpr int most_builds_of_one_change = 4;

// The kernel gives no lease on such a file.
bool is_open_for_writing(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  // A writer that comes at this moment would otherwise end this process, by SIGIO.
  fcntl(file, F_SETSIG, SIGURG);
  const bool refused = fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  close(file);
  return refused;
}

// What was made from a file before it changed is newer than that file, and so would pass for up to date.
void remove_outputs_since(std::filesystem::file_time_type start, const std::filesystem::path& build_folder) {
  std::ifstream log(build_folder / ".ninja_log");
  for (std::string line; std::getline(log, line);) {
    // A line ends with an output's path and a hash.
    line.erase(std::min(line.rfind('\t'), line.size()));
    const std::filesystem::path output = build_folder / line.substr(line.rfind('\t') + 1);
    std::error_code absent;
    const bool is_built = output.lexically_normal().string().starts_with(build_folder.string() + '/');
    if (is_built && is_regular_file(output, absent) && last_write_time(output, absent) >= start) remove(output, absent);
  }
}

}  // namespace

SourceWatch::SourceWatch(Project& project, const std::filesystem::path& data)
    : project_(project), data_((weakly_canonical(absolute(data)) / "").parent_path()), seen_(look()) {}

// An editor may take a file away while this looks, so errors only leave it out.
SourceWatch::Stamps SourceWatch::look() const {
  Stamps stamps;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(project_.root(), error), end; entry != end;
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    const std::string name = path.filename();
    if (name.starts_with('.') || name.ends_with('~') || name.ends_with(".log") || name == "node_modules" ||
        path == data_ || path == project_.build_folder() || path == project_.root() / "dist") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(error)) {
      stamps[path] = {entry->last_write_time(error), entry->file_size(error)};
    }
    if (stamps.size() > most_watched_files) {
      throw Refusal(
          fmt::format("{} holds over {} files, too many to watch", project_.root().string(), most_watched_files));
    }
  }
  return stamps;
}

std::set<std::filesystem::path> SourceWatch::changes() {
  std::set<std::filesystem::path> changed;
  for (const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_a_writer;;) {
    const bool being_written = std::ranges::any_of(changed, is_open_for_writing);
    Stamps now = look();
    Stamps differing;
    std::ranges::set_symmetric_difference(seen_, now, std::inserter(differing, differing.end()), std::less());
    seen_ = std::move(now);
    for (const auto& [path, stamp] : differing) changed.insert(path);
    if ((differing.empty() && !being_written) || std::chrono::steady_clock::now() > deadline) return changed;
    std::this_thread::sleep_for(time_to_settle);
  }
}

std::optional<std::string> SourceWatch::try_to_build() {
  for (int builds = 1;; ++builds) {
    const std::optional<std::filesystem::file_time_type> disturbed = std::exchange(disturbed_since_, std::nullopt);
    if (disturbed) remove_outputs_since(*disturbed, project_.build_folder());
    // Files are stamped by a coarser clock.
    const auto start = std::filesystem::file_time_type::clock::now() - time_to_settle;
    std::optional<std::string> complaint =
        project_.try_to_build(disturbed ? Project::Cache::renew : Project::Cache::use);
    if (look() == seen_) return complaint;
    disturbed_since_ = start;
    if (builds == most_builds_of_one_change) return complaint;
    changes();
  }
}

}  // namespace myriad::author
