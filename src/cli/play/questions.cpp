#include "cli/play/questions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/play/catalogue.h"
#include "cli/play/event_digest.h"
#include "cli/play/record_words.h"

namespace myriad::cli {
namespace {

constexpr size_t lines_in_a_list = 10;
constexpr size_t lines_for_here = 5;
constexpr size_t landmarks_told = 2;
// From the cursor to a thing's edge.
constexpr double tiles_to_be_here = 2;
constexpr double metres_to_be_here = 2000;

std::vector<Id> ids_of(const Things& things) {
  std::vector<Id> ids;
  for (const Thing* thing : things) ids.push_back(thing->id);
  return ids;
}

std::optional<Spot> compass_step(const std::string& word) {
  const auto has = [&](std::string_view part) { return word.find(part) != std::string::npos ? 1.0 : 0.0; };
  const Spot step = {has("east") - has("west"), has("south") - has("north")};
  return span_of(step) == 0 ? std::nullopt : std::optional(step);
}

}  // namespace

std::string Questions::brief_line(const Thing& thing) {
  const bool hurt = thing.side != Thing::Side::nobody && thing.health < thing.most_health;
  return sentence(in_a_row({around_.display_name(thing), around_.way_to(thing.at),
                            thing.activity == "idle" ? "" : spaced(thing.activity),
                            hurt ? fmt::format("health {} of {}", thing.health, thing.most_health) : ""}));
}

Phrases Questions::look() {
  Phrases lines;
  for (const std::string side : {"strangers", "yours", "allied", "neutral"}) {
    const Things things = around_.matching({side});
    if (things.empty()) continue;
    lines.push_back(
        sentence(fmt::format("{}: {}. Nearest: {}, {}", side, kinds_in_words(things, 6),
                             side == "yours" ? around_.name_of(*things[0]) : around_.display_name(*things[0]),
                             around_.way_to(things[0]->at))));
  }
  std::vector<Scene::Landmark> landmarks = around_.scene().landmarks;
  std::ranges::sort(landmarks, {}, [](const Scene::Landmark& landmark) { return span_of(landmark.at); });
  Phrases nearest;
  for (size_t nth = 0; nth < std::min(landmarks.size(), landmarks_told); ++nth)
    nearest.push_back(landmarks[nth].name + ", " + around_.way_to(landmarks[nth].at));
  if (!nearest.empty()) lines.push_back(sentence("places: " + in_a_row(nearest, landmarks_told, "; ")));
  return lines.empty() ? Phrases{"Nothing is in sight."} : lines;
}

Phrases Questions::here() {
  const Scene& scene = around_.scene();
  Phrases lines;
  if (scene.ground) {
    const std::string_view ground = scene.ground(around_.here);
    lines.push_back(fmt::format("At {}: {}.", map_place(around_.here), ground.empty() ? "out of sight" : ground));
  }
  Things near = around_.matching({});
  std::erase_if(near, [&](const Thing* thing) {
    return span_of(thing->at - around_.here) - thing->radius > (scene.in_space ? metres_to_be_here : tiles_to_be_here);
  });
  const auto rest = near.begin() + static_cast<ptrdiff_t>(std::min(near.size(), lines_for_here));
  for (auto thing = near.begin(); thing != rest; ++thing) lines.push_back(brief_line(**thing));
  if (rest != near.end()) lines.push_back(sentence("also " + kinds_in_words({rest, near.end()})));
  return lines.empty() ? Phrases{"Nothing is here."} : lines;
}

Phrases Questions::go(const Phrases& words) {
  if (around_.scene().in_space) return {"In space, here is your ship. Type commands for the ways to move it."};
  const auto step = words.empty() ? std::nullopt : compass_step(words[0]);
  const auto count = words.size() == 2 ? number_in<uint16_t>(words[1]) : std::optional<uint16_t>(1);
  if (words.empty() || words.size() > (step ? 2 : 1) || !count)
    return {"Type go north 5, go 40,52, or go and a thing."};
  const auto moved = [&](double from, double by) {
    return std::clamp<double>(from + by * *count, -max_world_tiles, max_world_tiles);
  };
  const Result<Spot> spot =
      step ? Spot{moved(around_.here.x, step->x), moved(around_.here.y, step->y)} : around_.spot_called(words[0]);
  if (!spot) return {sentence(spot.error())};
  around_.here = *spot;
  return here();
}

Phrases Questions::list(const Phrases& words) {
  unlisted_ = ids_of(around_.matching(words));
  return unlisted_.empty() ? Phrases{"Nothing like that is in sight."} : more();
}

Phrases Questions::more() {
  std::erase_if(unlisted_, [this](Id id) { return around_.find(id) == nullptr; });
  if (unlisted_.empty()) return {"There is no more."};
  Phrases lines;
  while (lines.size() < std::min(lines_in_a_list, unlisted_.size()))
    lines.push_back(brief_line(*around_.find(unlisted_[lines.size()])));
  unlisted_.erase(unlisted_.begin(), unlisted_.begin() + std::ssize(lines));
  if (!unlisted_.empty()) lines.push_back(fmt::format("Type more for the other {}.", unlisted_.size()));
  return lines;
}

Phrases Questions::cycle(const Phrases& words, bool backward) {
  const auto in_sight = [this](Id id) { return around_.find(id) != nullptr; };
  const bool fresh = (!words.empty() && words != round_words_) || std::ranges::none_of(round_, in_sight) ||
                     (!backward && round_place_ + 1 == round_.size());
  if (fresh) {
    if (!words.empty()) round_words_ = words;
    round_ = ids_of(around_.matching(round_words_));
    if (round_.empty()) return {"Nothing like that is in sight."};
    round_place_ = backward ? 0 : round_.size() - 1;
  }
  do {
    round_place_ = (round_place_ + (backward ? round_.size() - 1 : 1)) % round_.size();
  } while (!in_sight(round_[round_place_]));
  around_.it = round_[round_place_];
  return {fmt::format("{} {} of {}.", brief_line(*around_.find(around_.it)), round_place_ + 1, round_.size())};
}

Phrases Questions::about(const Phrases& words) {
  // In "about worker 3", the number says it all.
  const auto found = around_.one_called(words.empty() ? "it" : words.back());
  if (!found) return {sentence(found.error())};
  const Thing& thing = **found;
  const Scene& scene = around_.scene();
  around_.it = thing.id;
  Phrases parts = {around_.display_name(thing), around_.way_to(thing.at)};
  if (!scene.in_space) parts.push_back("at " + map_place(thing.at));
  if (const Thing* ship = scene.pilot ? around_.find(scene.pilot->id) : nullptr; ship != nullptr && ship != &thing) {
    const Spot gap = thing.at - ship->at;
    const Spot drift = thing.velocity - ship->velocity;
    const double parting = (gap.x * drift.x + gap.y * drift.y + gap.z * drift.z) / std::max(span_of(gap), 1.0);
    if (std::abs(parting) >= 1)
      parts.push_back(
          fmt::format("{} at {} a second", parting > 0 ? "parting" : "closing", space_distance(std::abs(parting))));
  }
  if (thing.most_health != 0) {
    parts.push_back(thing.side == Thing::Side::nobody && !scene.in_space
                        ? fmt::format("{} left", thing.health)
                        : fmt::format("health {} of {}", thing.health, thing.most_health));
  }
  parts.push_back(spaced(thing.activity));
  if (scene.pilot && thing.id == scene.pilot->id) parts.push_back(space_distance(scene.pilot->speed) + " a second");
  if (const Thing* target = around_.find(thing.target)) parts.push_back("target " + around_.display_name(*target));
  if (thing.progress % 100 != 0) parts.push_back(fmt::format("{} percent done", thing.progress));
  for (const auto& [name, amount] : thing.details) parts.push_back(fmt::format("{} {}", spaced(name), amount));
  if (thing.side == Thing::Side::allied || thing.side == Thing::Side::stranger)
    parts.push_back(fmt::format("owned by player {}", thing.owner));
  return {sentence(in_a_row(parts))};
}

Phrases Questions::catalogue(const Phrases& words) {
  const std::vector<Catalogue> all = catalogues_in(around_.scene().settings);
  const auto chosen = words.empty() ? all.end() : std::ranges::find(all, words[0], &Catalogue::title);
  if (chosen == all.end()) {
    Phrases titles;
    for (const Catalogue& one : all) titles.emplace_back(one.title);
    return {titles.empty() ? "There is none here." : sentence("type catalogue and one of " + in_a_row(titles))};
  }
  if (words.size() == 1) return {sentence(in_a_row(chosen->names)), "Add a name for more."};
  const auto place = chosen->place_of(in_a_row({words.begin() + 1, words.end()}, SIZE_MAX, " "));
  if (!place) return {sentence(place.error())};
  return {sentence(fields_words(*chosen->list->element, chosen->list->item(chosen->items, *place), around_))};
}

Phrases Questions::doings() {
  std::map<std::string, Things> by_activity;
  for (const Thing* thing : around_.matching({"yours"}))
    if (!thing->activity.empty()) by_activity[thing->activity].push_back(thing);
  std::vector<std::pair<std::string, Things>> ranked(by_activity.begin(), by_activity.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.size(); });
  Phrases lines;
  for (const auto& [activity, things] : ranked) {
    if (lines.size() < lines_for_here) lines.push_back(sentence(spaced(activity) + ": " + kinds_in_words(things)));
  }
  return lines;
}

}  // namespace myriad::cli
