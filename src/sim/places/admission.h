// Admits an entity that is imported, or that an operator grants.
#pragma once

#include <vector>

#include "sim/simulation.h"

namespace myriad {

struct IncomingEntity {
  size_t kind;
  const Head& head;
  void* state;
  Id holder = Id::none;
  bool is_root = true;
};

// Runs the kind's `arrived` and then its `validate` on the state, which was made in `origin`. Returns what it sent, or
// the refusal.
Result<std::vector<FarMessage>> admit(const World& world, const World& origin, const IncomingEntity& entity);

// The inputs by which an operator grants an entity: its birth, and what it sends on arriving.
Result<std::vector<Input>> grant_inputs(const Simulation& world, const Value& state, const Head& head);

}  // namespace myriad
