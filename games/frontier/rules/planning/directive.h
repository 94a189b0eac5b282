// A player's command once it has been checked, on its way to that player's planner.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "frontier/rules/messages.h"

namespace frontier {

inline constexpr size_t most_units_per_order = 4096;

struct Member {
  Id id = Id::none;
  Point at;  // When the command was checked.

  static void describe(Describe<Member>& member) {
    member.field("id", &Member::id);
    member.field("at", &Member::at);
  }
};

struct Directive {
  Order order = Order::none;
  std::vector<Member> members;  // In order of id.
  Point goal;
  Id subject = Id::none;
  Point beside;
  bool queued = false;
  bool patrol = false;  // Between the goal and `back`, until told otherwise.
  Point back;
  // Those of the largest, the widest and the slowest member.
  uint8_t size = 0;
  uint16_t radius = 0;
  uint8_t pace = 0;
  // As in a leg.
  Point site;
  uint8_t which = 0;
  bool to_a_site = false;

  void enlist(Id id, Point at, const UnitType& type) {
    members.push_back({id, at});
    size = std::max(size, static_cast<uint8_t>(type.size));
    radius = std::max(radius, static_cast<uint16_t>(type.radius));
    pace = static_cast<uint8_t>(members.size() == 1 ? type.speed : std::min<int32_t>(pace, type.speed));
  }

  void validate(Validator& check) const {
    validate_errand(check, order, which);
    if (!members.empty()) check.range("size", size, 1, max_unit_size);
    if (std::ranges::adjacent_find(members, std::ranges::greater_equal(), &Member::id) != members.end())
      check.refuse("members: each must come once, in order of id");
  }
  static void describe(Describe<Directive>& directive) {
    directive.name("directive");
    directive.standing();
    directive.field("order", &Directive::order).choices(order_names);
    directive.field("members", &Directive::members).at_most(most_units_per_order);
    directive.field("goal", &Directive::goal);
    directive.field("subject", &Directive::subject);
    directive.field("beside", &Directive::beside).offset();
    directive.field("queued", &Directive::queued);
    directive.field("patrol", &Directive::patrol);
    directive.field("back", &Directive::back);
    directive.field("size", &Directive::size).range(0, max_unit_size);
    directive.field("radius", &Directive::radius).range(0, 511);
    directive.field("pace", &Directive::pace).range(0, 127);
    directive.field("site", &Directive::site);
    directive.field("which", &Directive::which).range(0, most_spells - 1);
    directive.field("to_a_site", &Directive::to_a_site);
  }
};

}  // namespace frontier
