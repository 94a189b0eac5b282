#include "node_peer.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "base/files.h"
#include "base/refusal.h"
#include "base/text.h"

namespace myriad::bench {

std::pair<double, double> measure_colyseus(const std::string& script_name, const std::string& views) {
  std::string script = MYRIAD_SOURCE_DIR "/bench/" + script_name;
  std::string file = std::filesystem::temp_directory_path() / fmt::format("myriad-views-{}", getpid());
  std::string node = "node";
  write_file(file, views);
  const std::array<char*, 4> arguments = {node.data(), script.data(), file.data(), nullptr};
  pid_t child = 0;
  int status = 1;
  if (posix_spawnp(&child, "node", nullptr, nullptr, arguments.data(), environ) == 0) waitpid(child, &status, 0);
  const std::string answer = status == 0 ? read_file(file, 1024) : "";
  std::filesystem::remove(file);
  const std::vector<std::string_view> words = words_of(answer, 2);
  if (words.size() != 2) throw Refusal("node could not run @colyseus/schema; ./run bench installs both");
  return {number_in<double>(words[0]).value_or(0), number_in<double>(words[1]).value_or(0)};
}

}  // namespace myriad::bench
