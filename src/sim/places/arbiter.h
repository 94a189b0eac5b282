// Decides, before any rule runs, what no one entity can: who moves between places, which maps open and close, and which
// mail has nobody to go to. It reads only the previous tick, so it does not matter which partition runs it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "myriad/sim/body.h"
#include "sim/places/places.h"

namespace myriad {

class Survey;

struct Arbitration {
  std::vector<Relocation> relocations;   // In order of id.
  std::vector<FarMessage> far_messages;  // They land on this tick.
  std::vector<Notice> notices;
  std::optional<Atlas> atlas;  // If it has changed.
  // What `Relocation::beside` points at, if this was decoded. Otherwise that points into the surveyed regions.
  std::vector<std::unique_ptr<Entity<RigidBody>>> bodies;
};

// The tick of the survey's world has been begun, and its regions still show the one before.
Arbitration arbitrate(const Survey& survey, std::span<const FarMessage> landing);

}  // namespace myriad
