// Command validation. A command's `check` receives a `Referee`, and either rejects it or turns it into messages.
// See docs/authors/rules.md#commands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "myriad/sim/survey.h"

namespace myriad {

struct FarMessage;

// A bound for a command's list of ids, with `at_most`.
inline constexpr size_t most_entities_per_command = 4096;

class Referee {
 public:
  // For the engine.
  Referee(const Survey& survey, Player player, std::vector<FarMessage>& posted)
      : survey_(survey), player_(player), posted_(posted) {}

  // Who sent the command.
  Player player() const { return player_; }
  // The world, read-only.
  const Survey& survey() const { return survey_; }

  // Rejects the command, so that it posts nothing. The player is told the first reason.
  void refuse(std::string reason) {
    if (refusal_.empty()) refusal_ = std::move(reason);
  }
  // Whether it has been rejected, and why.
  bool refused() const { return !refusal_.empty(); }
  const std::string& refusal() const { return refusal_; }

  // The player's living entities among these, once each and in order of id. Some may be in containers. It skips those
  // that have died meanwhile, and other players' entities that are out of sight, since a rejection would tell the two
  // apart. It rejects the command if one in sight is another player's, or if none is left.
  template <class State>
  std::vector<const Entity<State>*> own(const std::vector<Id>& ids) {
    std::vector<const Entity<State>*> owned;
    for (const Head* head : own(detail::number_of<State>, ids))
      owned.push_back(static_cast<const Entity<State>*>(head));
    return owned;
  }
  // An entity that the player can see. Otherwise it rejects the command, and returns a null head.
  Found seen(Id id);
  // Rejects the command, naming the field, unless the point is on the map.
  bool on_map(std::string_view field, Point at);

  // Sends a message to an entity or a service. It is journaled, and arrives on a later tick.
  template <class Message>
  void post(Id to, Message message) {
    add_input({to}, Value::of(std::move(message)));
  }
  // As `Turn::transfer`. If the move is barred, the player is told.
  void transfer(std::vector<Passage> passages);

 private:
  std::vector<const Head*> own(size_t kind, std::vector<Id> ids);
  void add_input(std::vector<Id> to, Value body);

  const Survey& survey_;
  Player player_;
  std::vector<FarMessage>& posted_;
  std::string refusal_;
};

}  // namespace myriad
