// The flags that say which world to make, shared by every command that makes one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "sim/simulation.h"

namespace myriad::cli {

// The first is the default.
using Games = std::vector<const Game*>;

// A link to the game's own map, in a build folder or a bundle. Not a copy, because a map names files beside it.
std::filesystem::path own_map_link(const std::filesystem::path& prefix, std::string_view game);

struct WorldFlags {
  std::string game;
  std::string scenario;
  std::optional<int64_t> units;
  std::string seed;
  std::string map;
  std::string balance;
  int64_t threads = 0;

  std::vector<Flag> declare(const Games& games);
  // The name of a flag that was given and that only a new world can honour; empty if there is none.
  std::string first_layout_flag() const;
  const Game& chosen_game(const Games& games) const;
  // --map, or else the game's own. Empty for generated land.
  std::string map_file(const Game& chosen) const;
  // These throw a Refusal.
  std::optional<uint64_t> seed_number() const;
  Value load_balance(const Game& chosen) const;
  std::unique_ptr<Simulation> create(const Games& games) const;
};

}  // namespace myriad::cli
