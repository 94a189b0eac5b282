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
  Strings parts;
  size_t rest = 0;
  for (const auto& [kind, count] : ranked) {
    if (parts.size() < most) {
      parts.push_back(count_of(count, kind));
    } else {
      rest += count;
    }
  }
  if (rest != 0) parts.push_back("and " + count_of(rest, "other"));
  return joined(parts);
}

std::string kinds_in_words(const SceneEntities& entities, size_t most) {
  std::map<std::string, size_t> counts;
  for (const SceneEntity* entity : entities) ++counts[entity->kind];
  return tally_in_words(counts, most);
}

void EventDigest::watch(const SceneIndex& index, const Scene& next) {
  const Tick memory = seconds_remembered * static_cast<Tick>(next.ticks_per_second);
  std::erase_if(last_seen_, [&](const auto& entry) { return next.tick - entry.second > memory; });
  for (const SceneEntity& entity : next.entities) {
    const SceneEntity* before = index.find(entity.id);
    // What has no health, such as a shot or a spell, comes and goes unremarked.
    if (entity.most_health == 0) continue;
    if (entity.dying) {
      if (before == nullptr || before->dying) continue;
      if (entity.side == SceneEntity::Side::own) ++lost_[entity.kind];
      if (entity.side == SceneEntity::Side::stranger) ++strangers_lost_[entity.kind];
    } else if (entity.side == SceneEntity::Side::own) {
      if (before != nullptr && entity.health < before->health) hurt_.insert(entity.id);
    } else if (entity.side == SceneEntity::Side::stranger && last_seen_.insert_or_assign(entity.id, next.tick).second) {
      sighted_.insert(entity.id);
    }
  }
}

Strings EventDigest::take_report(SceneIndex& index) {
  const auto take = [&](std::unordered_set<Id>& ids) {
    SceneEntities entities = index.matching({});
    std::erase_if(entities, [&](const SceneEntity* entity) { return !ids.contains(entity->id); });
    ids.clear();
    return entities;
  };
  const auto crowd = [&](const SceneEntities& entities) {
    return fmt::format("{}{}, {}", entities.size() == 1 ? "" : kinds_in_words(entities, 3) + ". Nearest: ",
                       index.display_name(*entities.front()), index.directions_to(entities.front()->at));
  };
  Strings lines;
  if (const SceneEntities hurt = take(hurt_); !hurt.empty()) lines.push_back(sentence("under attack: " + crowd(hurt)));
  if (!lost_.empty()) lines.push_back(sentence("you lost " + tally_in_words(std::exchange(lost_, {}))));
  if (const SceneEntities sighted = take(sighted_); !sighted.empty())
    lines.push_back(sentence("sighted: " + crowd(sighted)));
  if (!strangers_lost_.empty())
    lines.push_back(sentence("strangers lost " + tally_in_words(std::exchange(strangers_lost_, {}))));
  return lines;
}

}  // namespace myriad::cli
