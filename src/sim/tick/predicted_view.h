// Under strict fog a client runs the rules on its player's own entities, with everything else absent. The tick reports
// each turn that such a client gets wrong.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "myriad/nav/ground_window.h"
#include "sim/storage/entity_copy.h"

namespace myriad {

class PredictedView;

// Both copies have only the timers, and the near messages to entities that the client holds.
struct Misprediction {
  PredictedView* view = nullptr;
  EntityCopy guess;
  EntityCopy truth;
  bool relocated = false;
};

// What one such client holds. The tick calls the const functions from any thread.
class PredictedView {
 public:
  virtual ~PredictedView() = default;

  // The tick whose packet gave the client this entity, if it has it.
  virtual std::optional<Tick> held_since(Id id) const = 0;
  // Whether it is sent this far message, where it holds the recipient.
  virtual bool is_sent(const Mail& mail) const = 0;
  // The ground as it knows it. It may be null for a region in which it holds nothing.
  virtual const GroundWindow* ground_in(const RegionKey& key) const = 0;
  // Whether its player has entities in or beside the region that it does not hold.
  virtual bool lacks_own_near(const RegionKey& key) const = 0;

  // Called during the commit, in no particular order.
  virtual void on_miss(Misprediction miss) = 0;
};

// By player.
using PredictedViews = std::unordered_map<Player, std::vector<PredictedView*>>;

}  // namespace myriad
