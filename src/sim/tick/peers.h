// What a world that is divided among processes needs from the others. Each call may wait for them, and none may throw.
#pragma once

#include <span>

#include "sim/places/arbiter.h"

namespace myriad {

// In the order in which a tick calls them.
class Peers {
 public:
  virtual ~Peers() = default;

  // What an arbiter that saw the whole world would rule.
  virtual Verdicts arbitrate(std::span<const FarMessage> landing) = 0;
  // The interior has been stepped. Brings the border copies up to the previous tick.
  virtual void update_borders() = 0;
  // The step is over. Completes what it produced with the others' far messages, and the crossings that are coming here.
  virtual void trade(StepOutput& produced) = 0;
  virtual void committed() = 0;
};

// Adds what other processes hold to one of a survey's parts, as the survey comes to need it.
class RemoteSource {
 public:
  virtual ~RemoteSource() = default;

  virtual void need_region(const RegionKey& key) = 0;
  virtual void need_entity(Id id) = 0;
  virtual void need_holdings(Player player) = 0;
  virtual void need_service(Id id) = 0;
  virtual void need_every_region() = 0;
};

}  // namespace myriad
