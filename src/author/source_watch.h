// Watches a game's files, so that `dev` never takes a build of one that was half written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "author/project.h"

namespace myriad::author {

class SourceWatch {
 public:
  SourceWatch(Project& project, const std::filesystem::path& data);

  // The files that have changed since the last call, once nothing is writing them any more.
  std::set<std::filesystem::path> changes();
  // As `Project::try_to_build`, but it builds again if a file changed meanwhile.
  std::optional<std::string> try_to_build();

 private:
  using Stamps = std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, uintmax_t>>;

  Stamps look() const;

  Project& project_;
  std::filesystem::path data_;
  Stamps seen_;
  std::optional<std::filesystem::file_time_type> disturbed_since_;  // The start of a build that a change overtook.
};

}  // namespace myriad::author
