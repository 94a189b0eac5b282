#include "server/accounts/name_index.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "server/accounts/unicode.h"

namespace myriad {
namespace {

auto entries_under(const auto& entries, const std::string& text) {
  return std::ranges::subrange(entries.lower_bound({text, 0}), entries.upper_bound({text, last_player}));
}

}  // namespace

void NameIndex::add(const std::string& name, Player player) {
  by_spelling_[lower_case(name)] = player;
  by_key_.emplace(name_key(name), player);
  for (const std::string& skeleton : skeletons_of(name)) by_skeleton_.emplace(skeleton, player);
}

void NameIndex::remove(const std::string& name, Player player) {
  if (find(name) == player) by_spelling_.erase(lower_case(name));
  by_key_.erase({name_key(name), player});
  for (const std::string& skeleton : skeletons_of(name)) by_skeleton_.erase({skeleton, player});
}

Player NameIndex::find(std::string_view typed) const {
  if (const auto exact = by_spelling_.find(lower_case(typed)); exact != by_spelling_.end()) return exact->second;
  const auto same = entries_under(by_key_, name_key(typed));
  return !same.empty() && std::next(same.begin()) == same.end() ? same.front().second : 0;
}

bool NameIndex::contains(std::string_view typed) const { return !entries_under(by_key_, name_key(typed)).empty(); }

bool NameIndex::has_look_alike(std::string_view typed) const {
  return std::ranges::any_of(skeletons_of(typed), [this](const std::string& skeleton) {
    return !entries_under(by_skeleton_, skeleton).empty();
  });
}

}  // namespace myriad
