// The game whose folder this is: a CMakeLists.txt that calls myriad_add_game, and is built in ./build.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace myriad::author {

// Where `dev` keeps its world, within the game's folder.
inline constexpr const char* dev_data_folder = "world";

class Project {
 public:
  // The compiler's cache. It may hold a wrong object for a file that changed while it was compiled.
  enum class Cache : uint8_t { use, renew };

  static bool is_here();
  // Throws a Refusal anywhere else.
  Project();

  // The compiler's complaints, if it fails.
  std::optional<std::string> try_to_build(Cache cache = Cache::use);
  // Throws them instead.
  void build();

  std::filesystem::path build_folder() const { return root_ / "build"; }
  const std::filesystem::path& root() const { return root_; }
  // These are known after a build.
  const std::string& name() const { return name_; }
  const std::filesystem::path& balance() const { return balance_; }
  std::filesystem::path program() const { return build_folder() / "bin" / name_; }

 private:
  std::filesystem::path root_;
  std::string name_;
  std::filesystem::path balance_;
};

// Makes a Refusal of whatever std::filesystem throws.
std::function<int()> refusing_file_errors(std::function<int()> command);

}  // namespace myriad::author
