// What a tick's rules produce besides their own next state.
#pragma once

#include <cstdint>
#include <iterator>
#include <vector>

#include "myriad/game.h"
#include "sim/places/places.h"
#include "sim/storage/region_state.h"
#include "sim/tick/predicted_view.h"

namespace myriad {

// An entity on its way into the region that holds its position.
struct BorderCrossing {
  EntityCopy entity;
  RegionMask witness = beyond_clients;  // Where it came from or was born, as its destination sees that.
  Id holder = Id::none;

  RegionKey home(const Game& game) const { return game.home_of(entity.kind(), entity.head(), holder); }
};

// In no particular order, except that each sender's far messages are together and as sent.
struct StepOutput {
  std::vector<BorderCrossing> crossings;
  std::vector<EntityLocation> departures;
  std::vector<FarMessage> far_messages;
  std::vector<Notice> notices;
  std::vector<Incident> incidents;
  std::vector<Misprediction> mispredictions;
  uint64_t deaths = 0;
  uint64_t turns = 0;

  // Leaves the other empty.
  void take_from(StepOutput& other);
};

// `birth` is a near message or a far message whose body is a kind's state.
EntityCopy newborn(const Game& game, Id id, const PendingMessage& birth);
// Moves a body that is beyond the edge of space back to it, since no save could hold it there.
void keep_in_space(const Kind& kind, Head& head);

template <class T>
void move_all(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  from.clear();
}

}  // namespace myriad
