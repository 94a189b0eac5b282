// Where a player's command is checked against its sender, and turned into inputs or refused.
#pragma once

#include <string>
#include <vector>

#include "sim/query/region_lookup.h"

namespace myriad {

inline constexpr size_t most_entities_per_command = 4096;

class Referee {
 public:
  Referee(const Survey& survey, Player player) : survey_(survey), player_(player) {}

  Player player() const { return player_; }
  const Survey& survey() const { return survey_; }

  // Keeps the first reason. A refused command posts nothing.
  void refuse(std::string reason) {
    if (refusal_.empty()) refusal_ = std::move(reason);
  }
  bool refused() const { return !refusal_.empty(); }

  // The player's living entities among these, once each and in order of id. Some may have died while the command
  // was on its way, so the missing are passed over; so are strangers' entities out of sight, or a refusal would
  // tell the two apart. It refuses if one in sight is a stranger's, or if none is left. Some may be held.
  template <class State>
  std::vector<const Entity<State>*> own(const std::vector<Id>& ids) {
    std::vector<const Entity<State>*> owned;
    for (const Head* head : own(detail::number_of<State>, ids))
      owned.push_back(static_cast<const Entity<State>*>(head));
    return owned;
  }
  // Refuses, and gives a null head, unless it is in the player's sight.
  Found seen(Id id);
  // Refuses unless it is on the map.
  bool on_map(std::string_view field, Point at);

  template <class Message>
  void post(Id to, Message message) {
    add_input({to}, Value::of(std::move(message)));
  }
  // If it is barred when it lands, the player is told.
  void transfer(std::vector<Passage> passages);

  // What was posted, or the refusal.
  Result<std::vector<Input>> verdict();

 private:
  std::vector<const Head*> own(size_t kind, std::vector<Id> ids);
  void add_input(std::vector<Id> to, Value body);

  const Survey& survey_;
  Player player_;
  std::string refusal_;
  std::vector<Input> inputs_;
};

// As an incident. Returns the fault in words.
std::string report_unregistered_command(const Simulation& world, const Type& type);

Result<std::vector<Input>> check_command(const Survey& survey, Player player, const Value& command);
Result<std::vector<Input>> welcome_player(const Survey& survey, Player player, std::string_view ticket = {});
std::vector<Input> attend_player(const Survey& survey, Player player);
// A part whose type was never added is left out, which is an incident.
std::vector<Value> briefing_for(const Survey& survey, Player player);

}  // namespace myriad
