#include "cli/play/scene_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "server/accounts/unicode.h"

namespace myriad::cli {
namespace {

// Past either, they start again.
constexpr size_t most_numbered_entities = 99'999;
constexpr size_t most_names_kept = 20'000;

}  // namespace

void SceneIndex::update(const Scene& scene) {
  scene_ = scene;
  index_by_id_.clear();
  const SceneEntity* home = nullptr;
  for (const SceneEntity& entity : scene_.entities) {
    index_by_id_.emplace(entity.id, &entity - scene_.entities.data());
    if (entity.side == SceneEntity::Side::own && (home == nullptr || entity.radius > home->radius)) home = &entity;
  }
  if (scene_.in_space) {
    here = {};
  } else if (home != nullptr && !std::exchange(placed_, true)) {
    here = home->at;
  }
}

void SceneIndex::leave() {
  update({});
  placed_ = false;
  numbers_.clear();
  numbered_.clear();
  it = Id::none;
}

const SceneEntity* SceneIndex::find(Id id) const {
  const auto found = index_by_id_.find(id);
  return found == index_by_id_.end() ? nullptr : &scene_.entities[found->second];
}

bool SceneIndex::fits(const SceneEntity& entity, const std::string& word) const {
  if (word == "all") return true;
  if (word == "me") return scene_.cockpit && entity.id == scene_.cockpit->id;
  if (word == "yours" || word == "my") return entity.side == SceneEntity::Side::own;
  if (word == "allied") return entity.side == SceneEntity::Side::allied;
  if (word == "strangers" || word == "stranger") return entity.side == SceneEntity::Side::stranger;
  if (word == "neutral") return entity.side == SceneEntity::Side::nobody;
  if (word == "idle") return entity.activity == "idle";
  if (word == "hurt") return entity.side != SceneEntity::Side::nobody && entity.health < entity.most_health;
  // A kind goes by any word of its name, or all of them.
  const auto is = [&](std::string_view noun) { return word == noun || word == plural(noun); };
  const std::string kind = lower_case(entity.kind);
  const std::string parts = spaced(kind);
  return is(kind) || std::ranges::any_of(words_of(parts, 8), is);
}

SceneEntities SceneIndex::matching(const Strings& words) const {
  SceneEntities entities;
  for (const SceneEntity& entity : scene_.entities) {
    if (!entity.dying && std::ranges::all_of(words, [&](const std::string& word) { return fits(entity, word); }))
      entities.push_back(&entity);
  }
  std::ranges::sort(entities, {},
                    [this](const SceneEntity* entity) { return std::pair(length_of(entity->at - here), entity->id); });
  return entities;
}

Result<const SceneEntity*> SceneIndex::find_one(const std::string& word) const {
  const auto number = number_in<size_t>(word);
  if (number && (*number == 0 || *number > numbered_.size()))
    return Error{fmt::format("nothing has the number {}; type list for some", word)};
  if (word == "it" && it == Id::none) return Error{"nothing is it yet; type next, or a number"};
  if (number || word == "it") {
    if (const SceneEntity* entity = find(number ? numbered_[*number - 1] : it)) return entity;
    return Error{fmt::format("{} is gone, or out of sight", word)};
  }
  const SceneEntities entities = matching({word});
  if (entities.empty()) return Error{fmt::format("nothing in sight is called {}", word)};
  return entities.front();
}

Result<std::vector<Id>> SceneIndex::find_ids(const std::string& word, bool several) const {
  const auto number = number_in<size_t>(word);
  if (number && *number != 0 && *number <= numbered_.size()) return std::vector{numbered_[*number - 1]};
  if (number || word == "it" || !several) {
    const auto entity = find_one(word);
    if (!entity) return Error{entity.error()};
    return std::vector{(*entity)->id};
  }
  std::vector<Id> ids;
  for (const SceneEntity* entity : matching({"yours", word})) ids.push_back(entity->id);
  if (ids.empty()) return Error{fmt::format("nothing of yours is called {}", word)};
  return ids;
}

Result<Player> SceneIndex::find_player(const std::string& word) const {
  if (const auto number = number_in<Player>(word)) return *number;
  // The spelling comes first, since old accounts may share a name.
  for (const auto form : {lower_case, name_key}) {
    const std::string wanted = form(word);
    for (const auto& [player, name] : names_) {
      if (form(name) == wanted) return player;
    }
  }
  return Error{fmt::format("you have not met anyone called {}; use their number", word)};
}

Result<SceneVector> SceneIndex::find_position(const std::string& word) const {
  if (word == "here") return here;
  if (const size_t comma = word.find(','); comma != std::string::npos && !scene_.in_space) {
    const auto x = number_in<double>(word.substr(0, comma));
    const auto y = number_in<double>(word.substr(comma + 1));
    if (x && y && std::abs(*x) <= max_world_tiles && std::abs(*y) <= max_world_tiles) return SceneVector{*x, *y};
    return Error{fmt::format("{} is no place; expected one like 40,52, within {} tiles", word, max_world_tiles)};
  }
  const auto entity = find_one(word);
  return entity ? Result<SceneVector>((*entity)->at) : Error{entity.error()};
}

size_t SceneIndex::number_of(Id id) {
  if (numbered_.size() == most_numbered_entities) {
    numbers_.clear();
    numbered_.clear();
  }
  const auto [entry, fresh] = numbers_.try_emplace(id, numbered_.size() + 1);
  if (fresh) numbered_.push_back(id);
  return entry->second;
}

std::string SceneIndex::name_of(const SceneEntity& entity) {
  return fmt::format("{} {}", spaced(entity.kind), number_of(entity.id));
}

std::string SceneIndex::display_name(const SceneEntity& entity) {
  if (entity.side == SceneEntity::Side::nobody) return name_of(entity);
  if (entity.side == SceneEntity::Side::own) return "your " + name_of(entity);
  return fmt::format("{}{}'s {}", entity.side == SceneEntity::Side::allied ? "ally " : "", player_name(entity.owner),
                     name_of(entity));
}

std::string SceneIndex::player_name(Player player) const {
  if (!seats_.empty()) {
    const bool named = player != 0 && player <= seats_.size() && !seats_[player - 1].empty();
    return named ? seats_[player - 1] : fmt::format("seat {}", player);
  }
  const auto found = names_.find(player);
  return found == names_.end() || found->second.empty() ? fmt::format("player {}", player) : found->second;
}

std::string SceneIndex::directions_to(const SceneVector& position) const {
  const SceneVector offset = position - here;
  if (!scene_.in_space) return map_bearing(offset);
  if (length_of(offset) < 1) return "here";
  return joined({space_distance(length_of(offset)), scene_.cockpit ? space_bearing(offset, *scene_.cockpit) : ""});
}

void SceneIndex::learn_name(Player player, std::string name) {
  if (std::max(names_.size(), asked_.size()) >= most_names_kept) {
    names_.clear();
    asked_.clear();
  }
  names_[player] = std::move(name);
}

std::vector<Id> SceneIndex::take_unnamed() {
  std::vector<Id> players;
  for (const SceneEntity& entity : scene_.entities) {
    if (entity.owner != 0 && seats_.empty() && players.size() < protocol::most_named_players &&
        !names_.contains(entity.owner) && asked_.insert(entity.owner).second) {
      players.push_back(Id{entity.owner});
    }
  }
  return players;
}

}  // namespace myriad::cli
