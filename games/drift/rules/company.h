// A player's or a faction's credits, stores and list of ships.
#pragma once

#include <cstdint>
#include <vector>

#include "drift/rules/messages.h"

namespace drift {

struct Company {
  int64_t credits = 0;
  Id flying = Id::none;
  std::vector<Id> ships;
  std::vector<Stored> stores;
  bool founded = false;
  bool standing = false;  // It sells what it hauls, and replaces what it loses.

  void step(ServiceTurn& turn);

  void validate(Validator& check) const;
  static void describe(Describe<Company>& company);
};

}  // namespace drift
