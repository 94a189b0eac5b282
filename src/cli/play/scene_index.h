// What the player and the text client both mean by a word: short numbers for entities, names for players, "it" and
// "here".
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cli/play/wording.h"

namespace myriad::cli {

using SceneEntities = std::vector<const SceneEntity*>;

class SceneIndex {
 public:
  void update(const Scene& scene);
  void leave();

  const Scene& scene() const { return scene_; }
  // Null if it is out of sight.
  const SceneEntity* find(Id id) const;
  // Those that fit all the words: a kind, or yours, allied, strangers, neutral, idle, hurt or me. The nearest is first.
  SceneEntities matching(const Strings& words) const;
  // A number, "it", or a word as above, which means the nearest that fits.
  Result<const SceneEntity*> find_one(const std::string& word) const;
  // For an order, where a number may be of something out of sight. With `several`, a word is all the player's own that
  // fit.
  Result<std::vector<Id>> find_ids(const std::string& word, bool several) const;
  Result<Player> find_player(const std::string& word) const;
  // "40,52", "here", or an entity.
  Result<SceneVector> find_position(const std::string& word) const;

  // An entity gets its number when first mentioned, and keeps it.
  size_t number_of(Id id);
  // "worker 3".
  std::string name_of(const SceneEntity& entity);
  // "your worker 3", "ada's archer 9".
  std::string display_name(const SceneEntity& entity);
  std::string player_name(Player player) const;
  // From here.
  std::string directions_to(const SceneVector& position) const;

  void learn_name(Player player, std::string name);
  void set_seats(Strings names) { seats_ = std::move(names); }
  // Owners whose names have not been asked for.
  std::vector<Id> take_unnamed();

  Id it = Id::none;
  // The cursor on a map, which starts at the player's largest entity. In space it is the player's ship.
  SceneVector here;

 private:
  bool fits(const SceneEntity& entity, const std::string& word) const;

  Scene scene_;
  bool placed_ = false;
  std::unordered_map<Id, size_t> index_by_id_;
  std::unordered_map<Id, size_t> numbers_;
  std::vector<Id> numbered_;
  std::map<Player, std::string> names_;
  std::set<Player> asked_;
  Strings seats_;
};

}  // namespace myriad::cli
