// How a player wants their realm run while they are away.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "frontier/rules/constants.h"

namespace frontier {

enum class Policy : uint8_t { none, defend, grow, conquer };
inline constexpr std::array<std::string_view, 4> policy_names = {"none", "defend", "grow", "conquer"};
inline constexpr size_t most_fronts = 5;

struct Stewardship {
  Policy policy = Policy::none;
  Bounded<Point, most_fronts> fronts;  // Places to hold with the army.

  template <class Record>
  static void describe_fields(Describe<Record>& terms) {
    terms.field("policy", &Stewardship::policy).choices(policy_names).required();
    terms.field("fronts", &Stewardship::fronts);
  }
  static void describe(Describe<Stewardship>& terms) {
    terms.name("stewardship");
    describe_fields(terms);
  }
};

}  // namespace frontier
