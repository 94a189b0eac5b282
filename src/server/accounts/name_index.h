// Finds accounts by name. It is built in memory from the stored names, which may include several spellings of one
// name, from before those were the same or from another version of ICU.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "myriad/sim/entity.h"

namespace myriad {

class NameIndex {
 public:
  void add(const std::string& name, Player player);
  void remove(const std::string& name, Player player);

  // Whoever spells it so, but for the case of ASCII letters; or else the only one with this name. Otherwise zero.
  Player find(std::string_view typed) const;
  // In any spelling.
  bool contains(std::string_view typed) const;
  bool has_look_alike(std::string_view typed) const;

 private:
  using Entries = std::set<std::pair<std::string, Player>>;

  std::map<std::string, Player> by_spelling_;
  Entries by_key_;
  Entries by_skeleton_;
};

}  // namespace myriad
