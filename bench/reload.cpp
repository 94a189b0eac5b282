// From saving a rule of the starter game until Chromium shows it, beside building the engine from nothing.
#include "reload.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <thread>

#include "base/process.h"
#include "base/refusal.h"

namespace myriad::bench {
namespace {

std::vector<double> reload_seconds(int trials) {
  Process node({"node", MYRIAD_SOURCE_DIR "/bench/reload.mjs", std::to_string(trials)}, Process::Capture::output);
  std::istringstream printed(node.read_all());
  if (node.wait() != 0) throw Refusal("bench/reload.mjs failed; ./run bench reload builds what it needs");
  return {std::istream_iterator<double>(printed), {}};
}

// The engine alone, natively and for the page, with no cache: no games, tests or pages.
double clean_build_seconds(const std::string& target) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("myriad-clean-{}", getpid());
  const auto start = std::chrono::steady_clock::now();
  std::optional<std::string> complaint;
  for (const char* preset : {"release", "wasm"}) {
    if (!complaint) {
      complaint = complaint_of({"cmake", "-S", MYRIAD_SOURCE_DIR, "--preset", preset, "-B", folder / preset,
                                "-DCMAKE_CXX_COMPILER_LAUNCHER="});
    }
    if (!complaint) {
      complaint = complaint_of({"cmake", "--build", folder / preset, "--target", target, "-j",
                                std::to_string(std::thread::hardware_concurrency())});
    }
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  remove_all(folder);
  if (complaint) throw Refusal("the clean build failed:\n" + *complaint);
  return taken.count();
}

}  // namespace

Report reload(const Options& options) {
  const std::vector<double> trials = reload_seconds(options.brief ? 1 : 5);
  const double ours = median(trials);
  const double peer = clean_build_seconds(options.brief ? "myriad_fixed" : "myriad_sdk");
  double load = 0;
  getloadavg(&load, 1);
  return {.peer_name = options.brief ? "a clean build of src/fixed alone" : "a clean build of the engine",
          .unit = "seconds",
          .ours = ours,
          .peer = peer,
          .ratio = peer / ours,
          .figures = {{"slowest_reload_seconds", std::ranges::max(trials)}, {"load_average", load}}};
}

}  // namespace myriad::bench
