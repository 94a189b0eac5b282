#include "cli/play/scene_queries.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/play/event_digest.h"
#include "cli/play/record_text.h"
#include "cli/play/settings_list.h"

namespace myriad::cli {
namespace {

constexpr size_t lines_in_a_list = 10;
constexpr size_t lines_for_here = 5;
constexpr size_t landmarks_listed = 2;
// From the cursor to an entity's edge.
constexpr double tiles_to_be_here = 2;
constexpr double metres_to_be_here = 2000;

std::vector<Id> ids_of(const SceneEntities& entities) {
  std::vector<Id> ids;
  for (const SceneEntity* entity : entities) ids.push_back(entity->id);
  return ids;
}

std::optional<SceneVector> compass_step(const std::string& word) {
  const auto has = [&](std::string_view part) { return word.find(part) != std::string::npos ? 1.0 : 0.0; };
  const SceneVector step = {has("east") - has("west"), has("south") - has("north")};
  return length_of(step) == 0 ? std::nullopt : std::optional(step);
}

}  // namespace

std::string SceneQueries::brief_line(const SceneEntity& entity) {
  const bool hurt = entity.side != SceneEntity::Side::nobody && entity.health < entity.most_health;
  return sentence(joined({index_.display_name(entity), index_.directions_to(entity.at),
                          entity.activity == "idle" ? "" : spaced(entity.activity),
                          hurt ? fmt::format("health {} of {}", entity.health, entity.most_health) : ""}));
}

Strings SceneQueries::look() {
  Strings lines;
  for (const std::string side : {"strangers", "yours", "allied", "neutral"}) {
    const SceneEntities entities = index_.matching({side});
    if (entities.empty()) continue;
    lines.push_back(
        sentence(fmt::format("{}: {}. Nearest: {}, {}", side, kinds_in_words(entities, 6),
                             side == "yours" ? index_.name_of(*entities[0]) : index_.display_name(*entities[0]),
                             index_.directions_to(entities[0]->at))));
  }
  std::vector<Scene::Landmark> landmarks = index_.scene().landmarks;
  std::ranges::sort(landmarks, {}, [](const Scene::Landmark& landmark) { return length_of(landmark.at); });
  Strings nearest;
  for (size_t nth = 0; nth < std::min(landmarks.size(), landmarks_listed); ++nth)
    nearest.push_back(landmarks[nth].name + ", " + index_.directions_to(landmarks[nth].at));
  if (!nearest.empty()) lines.push_back(sentence("places: " + joined(nearest, landmarks_listed, "; ")));
  return lines.empty() ? Strings{"Nothing is in sight."} : lines;
}

Strings SceneQueries::here() {
  const Scene& scene = index_.scene();
  Strings lines;
  if (scene.ground) {
    const std::string_view ground = scene.ground(index_.here);
    lines.push_back(fmt::format("At {}: {}.", map_place(index_.here), ground.empty() ? "out of sight" : ground));
  }
  SceneEntities near = index_.matching({});
  std::erase_if(near, [&](const SceneEntity* entity) {
    return length_of(entity->at - index_.here) - entity->radius >
           (scene.in_space ? metres_to_be_here : tiles_to_be_here);
  });
  const auto rest = near.begin() + static_cast<ptrdiff_t>(std::min(near.size(), lines_for_here));
  for (auto entity = near.begin(); entity != rest; ++entity) lines.push_back(brief_line(**entity));
  if (rest != near.end()) lines.push_back(sentence("also " + kinds_in_words({rest, near.end()})));
  return lines.empty() ? Strings{"Nothing is here."} : lines;
}

Strings SceneQueries::go(const Strings& words) {
  if (index_.scene().in_space) return {"In space, here is your ship. Type commands for the ways to move it."};
  const auto step = words.empty() ? std::nullopt : compass_step(words[0]);
  const auto count = words.size() == 2 ? number_in<uint16_t>(words[1]) : std::optional<uint16_t>(1);
  if (words.empty() || words.size() > (step ? 2 : 1) || !count)
    return {"Type go north 5, go 40,52, or go and a thing."};
  const auto moved = [&](double from, double by) {
    return std::clamp<double>(from + by * *count, -max_world_tiles, max_world_tiles);
  };
  const Result<SceneVector> position =
      step ? SceneVector{moved(index_.here.x, step->x), moved(index_.here.y, step->y)} : index_.find_position(words[0]);
  if (!position) return {sentence(position.error())};
  index_.here = *position;
  return here();
}

Strings SceneQueries::list(const Strings& words) {
  unlisted_ = ids_of(index_.matching(words));
  return unlisted_.empty() ? Strings{"Nothing like that is in sight."} : more();
}

Strings SceneQueries::more() {
  std::erase_if(unlisted_, [this](Id id) { return index_.find(id) == nullptr; });
  if (unlisted_.empty()) return {"There is no more."};
  Strings lines;
  while (lines.size() < std::min(lines_in_a_list, unlisted_.size()))
    lines.push_back(brief_line(*index_.find(unlisted_[lines.size()])));
  unlisted_.erase(unlisted_.begin(), unlisted_.begin() + std::ssize(lines));
  if (!unlisted_.empty()) lines.push_back(fmt::format("Type more for the other {}.", unlisted_.size()));
  return lines;
}

Strings SceneQueries::cycle(const Strings& words, bool backward) {
  const auto in_sight = [this](Id id) { return index_.find(id) != nullptr; };
  const bool fresh = (!words.empty() && words != cycle_words_) || std::ranges::none_of(cycle_, in_sight) ||
                     (!backward && cycle_index_ + 1 == cycle_.size());
  if (fresh) {
    if (!words.empty()) cycle_words_ = words;
    cycle_ = ids_of(index_.matching(cycle_words_));
    if (cycle_.empty()) return {"Nothing like that is in sight."};
    cycle_index_ = backward ? 0 : cycle_.size() - 1;
  }
  do {
    cycle_index_ = (cycle_index_ + (backward ? cycle_.size() - 1 : 1)) % cycle_.size();
  } while (!in_sight(cycle_[cycle_index_]));
  index_.it = cycle_[cycle_index_];
  return {fmt::format("{} {} of {}.", brief_line(*index_.find(index_.it)), cycle_index_ + 1, cycle_.size())};
}

Strings SceneQueries::about(const Strings& words) {
  // In "about worker 3", the number says it all.
  const auto found = index_.find_one(words.empty() ? "it" : words.back());
  if (!found) return {sentence(found.error())};
  const SceneEntity& entity = **found;
  const Scene& scene = index_.scene();
  index_.it = entity.id;
  Strings parts = {index_.display_name(entity), index_.directions_to(entity.at)};
  if (!scene.in_space) parts.push_back("at " + map_place(entity.at));
  if (const SceneEntity* ship = scene.cockpit ? index_.find(scene.cockpit->id) : nullptr;
      ship != nullptr && ship != &entity) {
    const SceneVector gap = entity.at - ship->at;
    const SceneVector drift = entity.velocity - ship->velocity;
    const double parting = (gap.x * drift.x + gap.y * drift.y + gap.z * drift.z) / std::max(length_of(gap), 1.0);
    if (std::abs(parting) >= 1)
      parts.push_back(
          fmt::format("{} at {} a second", parting > 0 ? "parting" : "closing", space_distance(std::abs(parting))));
  }
  if (entity.most_health != 0) {
    parts.push_back(entity.side == SceneEntity::Side::nobody && !scene.in_space
                        ? fmt::format("{} left", entity.health)
                        : fmt::format("health {} of {}", entity.health, entity.most_health));
  }
  parts.push_back(spaced(entity.activity));
  if (scene.cockpit && entity.id == scene.cockpit->id)
    parts.push_back(space_distance(scene.cockpit->speed) + " a second");
  if (const SceneEntity* target = index_.find(entity.target)) parts.push_back("target " + index_.display_name(*target));
  if (entity.progress % 100 != 0) parts.push_back(fmt::format("{} percent done", entity.progress));
  for (const auto& [name, amount] : entity.details) parts.push_back(fmt::format("{} {}", spaced(name), amount));
  if (entity.side == SceneEntity::Side::allied || entity.side == SceneEntity::Side::stranger)
    parts.push_back(fmt::format("owned by player {}", entity.owner));
  return {sentence(joined(parts))};
}

Strings SceneQueries::catalogue(const Strings& words) {
  const std::vector<SettingsList> all = settings_lists_in(index_.scene().settings);
  const auto chosen = words.empty() ? all.end() : std::ranges::find(all, words[0], &SettingsList::title);
  if (chosen == all.end()) {
    Strings titles;
    for (const SettingsList& one : all) titles.emplace_back(one.title);
    return {titles.empty() ? "There is none here." : sentence("type catalogue and one of " + joined(titles))};
  }
  if (words.size() == 1) return {sentence(joined(chosen->names)), "Add a name for more."};
  const auto place = chosen->index_of(joined({words.begin() + 1, words.end()}, SIZE_MAX, " "));
  if (!place) return {sentence(place.error())};
  return {sentence(fields_text(*chosen->list->element, chosen->list->item(chosen->items, *place), index_))};
}

Strings SceneQueries::activities() {
  std::map<std::string, SceneEntities> by_activity;
  for (const SceneEntity* entity : index_.matching({"yours"}))
    if (!entity->activity.empty()) by_activity[entity->activity].push_back(entity);
  std::vector<std::pair<std::string, SceneEntities>> ranked(by_activity.begin(), by_activity.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.size(); });
  Strings lines;
  for (const auto& [activity, entities] : ranked) {
    if (lines.size() < lines_for_here) lines.push_back(sentence(spaced(activity) + ": " + kinds_in_words(entities)));
  }
  return lines;
}

}  // namespace myriad::cli
