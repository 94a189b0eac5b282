// Grants or refuses moves between places, for one tick. Each is checked against those that were granted before it.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/places/map_arbiter.h"

namespace myriad {

class MoveArbiter {
 public:
  MoveArbiter(const Survey& survey, const MapArbiter& maps, ArbiterOutbox& outbox)
      : survey_(survey), maps_(maps), outbox_(outbox) {}

  // Grants all of its passages, or tells the sender why it grants none.
  void try_transfer(Id sender, const Transfer& transfer);
  // Onto the ground. `beside` is the outermost holder that it is leaving, if any.
  void evict(Found what, Point at, const Head* beside);
  void evict_contents(Id dead);
  // In order of id.
  std::vector<Relocation> relocations() const;

 private:
  // These three answer as if this tick's moves so far had been made. A place is a holder, or a map's keeper.
  Id place_of(Id id) const;
  std::vector<Found> contents_of(Id holder) const;
  size_t height_of(Id id) const;

  // Adds it to this tick's moves, unless something bars it.
  std::optional<Barred::Reason> propose(const Passage& passage);
  // Whether the tree of places is still valid after a move that has been added.
  std::optional<Barred::Reason> check_result(const Relocation& move) const;
  void relocate(Found what, Id holder, Point at, const Head* beside);
  void announce(Id what, bool evicted);

  const Survey& survey_;
  const MapArbiter& maps_;
  ArbiterOutbox& outbox_;
  std::map<Id, Relocation> moves_;
  std::multimap<Id, Id> entrants_;  // By holder.
};

}  // namespace myriad
