// Runs a game in ways that the laws say must all agree, and says where they do not.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sim/simulation.h"

namespace myriad::author {

struct Violation {
  std::string rule;   // The described name of a kind, a service or a message.
  std::string field;  // Empty where no one field is to blame.
  std::string evidence;
};

struct Trial {
  const Game& game;
  std::function<std::unique_ptr<Simulation>()> make_world;
  Tick ticks = 0;
};

struct RuleCheck {
  std::string_view name;
  std::string_view promise;
  std::string_view advice;
  std::optional<Violation> (*run)(const Trial&);
};

// Each may assume that those before it have passed.
std::span<const RuleCheck> rule_checks();

std::optional<Violation> check_partial_views(const Trial& trial);

}  // namespace myriad::author
