#include "cli/play/surroundings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "server/accounts/unicode.h"

namespace myriad::cli {
namespace {

// Past either, they start again.
constexpr size_t most_numbered_things = 99'999;
constexpr size_t most_names_kept = 20'000;

}  // namespace

void Surroundings::update(const Scene& scene) {
  scene_ = scene;
  places_.clear();
  const Thing* home = nullptr;
  for (const Thing& thing : scene_.things) {
    places_.emplace(thing.id, &thing - scene_.things.data());
    if (thing.side == Thing::Side::own && (home == nullptr || thing.radius > home->radius)) home = &thing;
  }
  if (scene_.in_space) {
    here = {};
  } else if (home != nullptr && !std::exchange(placed_, true)) {
    here = home->at;
  }
}

void Surroundings::leave() {
  update({});
  placed_ = false;
  numbers_.clear();
  numbered_.clear();
  it = Id::none;
}

const Thing* Surroundings::find(Id id) const {
  const auto found = places_.find(id);
  return found == places_.end() ? nullptr : &scene_.things[found->second];
}

bool Surroundings::fits(const Thing& thing, const std::string& word) const {
  if (word == "all") return true;
  if (word == "me") return scene_.pilot && thing.id == scene_.pilot->id;
  if (word == "yours" || word == "my") return thing.side == Thing::Side::own;
  if (word == "allied") return thing.side == Thing::Side::allied;
  if (word == "strangers" || word == "stranger") return thing.side == Thing::Side::stranger;
  if (word == "neutral") return thing.side == Thing::Side::nobody;
  if (word == "idle") return thing.activity == "idle";
  if (word == "hurt") return thing.side != Thing::Side::nobody && thing.health < thing.most_health;
  // A kind goes by any word of its name, or all of them.
  const auto is = [&](std::string_view noun) { return word == noun || word == plural(noun); };
  const std::string kind = lower_case(thing.kind);
  const std::string parts = spaced(kind);
  return is(kind) || std::ranges::any_of(words_of(parts, 8), is);
}

Things Surroundings::matching(const Phrases& words) const {
  Things things;
  for (const Thing& thing : scene_.things) {
    if (!thing.dying && std::ranges::all_of(words, [&](const std::string& word) { return fits(thing, word); }))
      things.push_back(&thing);
  }
  std::ranges::sort(things, {}, [this](const Thing* thing) { return std::pair(span_of(thing->at - here), thing->id); });
  return things;
}

Result<const Thing*> Surroundings::one_called(const std::string& word) const {
  const auto number = number_in<size_t>(word);
  if (number && (*number == 0 || *number > numbered_.size()))
    return Error{fmt::format("nothing has the number {}; type list for some", word)};
  if (word == "it" && it == Id::none) return Error{"nothing is it yet; type next, or a number"};
  if (number || word == "it") {
    if (const Thing* thing = find(number ? numbered_[*number - 1] : it)) return thing;
    return Error{fmt::format("{} is gone, or out of sight", word)};
  }
  const Things things = matching({word});
  if (things.empty()) return Error{fmt::format("nothing in sight is called {}", word)};
  return things.front();
}

Result<std::vector<Id>> Surroundings::ids_called(const std::string& word, bool several) const {
  const auto number = number_in<size_t>(word);
  if (number && *number != 0 && *number <= numbered_.size()) return std::vector{numbered_[*number - 1]};
  if (number || word == "it" || !several) {
    const auto thing = one_called(word);
    if (!thing) return Error{thing.error()};
    return std::vector{(*thing)->id};
  }
  std::vector<Id> ids;
  for (const Thing* thing : matching({"yours", word})) ids.push_back(thing->id);
  if (ids.empty()) return Error{fmt::format("nothing of yours is called {}", word)};
  return ids;
}

Result<Player> Surroundings::player_called(const std::string& word) const {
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

Result<Spot> Surroundings::spot_called(const std::string& word) const {
  if (word == "here") return here;
  if (const size_t comma = word.find(','); comma != std::string::npos && !scene_.in_space) {
    const auto x = number_in<double>(word.substr(0, comma));
    const auto y = number_in<double>(word.substr(comma + 1));
    if (x && y && std::abs(*x) <= max_world_tiles && std::abs(*y) <= max_world_tiles) return Spot{*x, *y};
    return Error{fmt::format("{} is no place; expected one like 40,52, within {} tiles", word, max_world_tiles)};
  }
  const auto thing = one_called(word);
  return thing ? Result<Spot>((*thing)->at) : Error{thing.error()};
}

size_t Surroundings::number_of(Id id) {
  if (numbered_.size() == most_numbered_things) {
    numbers_.clear();
    numbered_.clear();
  }
  const auto [entry, fresh] = numbers_.try_emplace(id, numbered_.size() + 1);
  if (fresh) numbered_.push_back(id);
  return entry->second;
}

std::string Surroundings::name_of(const Thing& thing) {
  return fmt::format("{} {}", spaced(thing.kind), number_of(thing.id));
}

std::string Surroundings::display_name(const Thing& thing) {
  if (thing.side == Thing::Side::nobody) return name_of(thing);
  if (thing.side == Thing::Side::own) return "your " + name_of(thing);
  return fmt::format("{}{}'s {}", thing.side == Thing::Side::allied ? "ally " : "", player_name(thing.owner),
                     name_of(thing));
}

std::string Surroundings::player_name(Player player) const {
  if (!seats_.empty()) {
    const bool named = player != 0 && player <= seats_.size() && !seats_[player - 1].empty();
    return named ? seats_[player - 1] : fmt::format("seat {}", player);
  }
  const auto found = names_.find(player);
  return found == names_.end() || found->second.empty() ? fmt::format("player {}", player) : found->second;
}

std::string Surroundings::way_to(const Spot& spot) const {
  const Spot offset = spot - here;
  if (!scene_.in_space) return map_bearing(offset);
  if (span_of(offset) < 1) return "here";
  return in_a_row({space_distance(span_of(offset)), scene_.pilot ? space_bearing(offset, *scene_.pilot) : ""});
}

void Surroundings::learn_name(Player player, std::string name) {
  if (std::max(names_.size(), asked_.size()) >= most_names_kept) {
    names_.clear();
    asked_.clear();
  }
  names_[player] = std::move(name);
}

std::vector<Id> Surroundings::take_unnamed() {
  std::vector<Id> players;
  for (const Thing& thing : scene_.things) {
    if (thing.owner != 0 && seats_.empty() && players.size() < protocol::most_named_players &&
        !names_.contains(thing.owner) && asked_.insert(thing.owner).second) {
      players.push_back(Id{thing.owner});
    }
  }
  return players;
}

}  // namespace myriad::cli
