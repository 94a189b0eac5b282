#include "cli/play/event_digest.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace myriad::cli {
namespace {

constexpr Tick seconds_remembered = 30;

}  // namespace

std::string tally_in_words(const std::map<std::string, size_t>& counts, size_t most) {
  std::vector<std::pair<std::string, size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  Phrases parts;
  size_t rest = 0;
  for (const auto& [kind, count] : ranked) {
    if (parts.size() < most) {
      parts.push_back(count_of(count, kind));
    } else {
      rest += count;
    }
  }
  if (rest != 0) parts.push_back("and " + count_of(rest, "other"));
  return in_a_row(parts);
}

std::string kinds_in_words(const Things& things, size_t most) {
  std::map<std::string, size_t> counts;
  for (const Thing* thing : things) ++counts[thing->kind];
  return tally_in_words(counts, most);
}

void EventDigest::watch(const Surroundings& around, const Scene& next) {
  const Tick memory = seconds_remembered * static_cast<Tick>(next.ticks_per_second);
  std::erase_if(last_seen_, [&](const auto& entry) { return next.tick - entry.second > memory; });
  for (const Thing& thing : next.things) {
    const Thing* before = around.find(thing.id);
    // What has no health, such as a shot or a spell, comes and goes unremarked.
    if (thing.most_health == 0) continue;
    if (thing.dying) {
      if (before == nullptr || before->dying) continue;
      if (thing.side == Thing::Side::own) ++lost_[thing.kind];
      if (thing.side == Thing::Side::stranger) ++fallen_[thing.kind];
    } else if (thing.side == Thing::Side::own) {
      if (before != nullptr && thing.health < before->health) hurt_.insert(thing.id);
    } else if (thing.side == Thing::Side::stranger && last_seen_.insert_or_assign(thing.id, next.tick).second) {
      sighted_.insert(thing.id);
    }
  }
}

Phrases EventDigest::take_report(Surroundings& around) {
  const auto take = [&](std::unordered_set<Id>& ids) {
    Things things = around.matching({});
    std::erase_if(things, [&](const Thing* thing) { return !ids.contains(thing->id); });
    ids.clear();
    return things;
  };
  const auto crowd = [&](const Things& things) {
    return fmt::format("{}{}, {}", things.size() == 1 ? "" : kinds_in_words(things, 3) + ". Nearest: ",
                       around.display_name(*things.front()), around.way_to(things.front()->at));
  };
  Phrases lines;
  if (const Things hurt = take(hurt_); !hurt.empty()) lines.push_back(sentence("under attack: " + crowd(hurt)));
  if (!lost_.empty()) lines.push_back(sentence("you lost " + tally_in_words(std::exchange(lost_, {}))));
  if (const Things sighted = take(sighted_); !sighted.empty()) lines.push_back(sentence("sighted: " + crowd(sighted)));
  if (!fallen_.empty()) lines.push_back(sentence("strangers lost " + tally_in_words(std::exchange(fallen_, {}))));
  return lines;
}

}  // namespace myriad::cli
