// builds.db: for each hash of the rules, the files of a build that has them. Only that build can replay what ran under
// them. A file that several builds have is stored once. Each function throws a Refusal that names the file.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/refusal.h"
#include "base/sandbox.h"
#include "store/sqlite/sqlite.h"

namespace myriad {

inline constexpr int builds_format_version = 1;
inline constexpr std::string_view builds_file_name = "builds.db";
inline constexpr size_t most_build_file_bytes = size_t{1} << 30U;

// This process's program, and then its libraries. The C library goes with the loader, so it stays the system's.
std::vector<std::filesystem::path> files_of_this_program();

class Builds {
 public:
  // The values are stored, so they never change.
  enum class Part : uint8_t { program, client };

  Builds(const std::filesystem::path& data, Database::Mode mode);
  static bool are_kept_in(const std::filesystem::path& data);

  // In place of what these rules had. A file that is kept already is not read.
  void keep(uint64_t rules, Part part, std::span<const std::filesystem::path> files);
  // Adds the builds of rules that it lacks.
  void adopt(Builds& other);
  void keep_only(const std::set<uint64_t>& needed);

  // Reads every file of every build.
  void check();
  std::set<uint64_t> rules();
  std::optional<Executable> program(uint64_t rules);
  // The page's WebAssembly.
  std::optional<std::string> client(uint64_t rules);

 private:
  std::vector<std::string> files_of(uint64_t rules, Part part);
  void drop_unused_files();

  Database database_;
  bool has_tables_ = false;
};

// Says that a fault in builds.db calls for no backup.
Refusal with_advice_on_builds(const Refusal& fault);

// For a restore: the replays in a data folder stay, and so must their builds. What is damaged there is left out.
void carry_builds_over(const std::filesystem::path& data, const std::filesystem::path& restored);

}  // namespace myriad
