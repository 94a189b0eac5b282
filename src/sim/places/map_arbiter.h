// Opens and closes inner maps, for one tick.
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "sim/places/arbiter_outbox.h"
#include "sim/query/region_lookup.h"

namespace myriad {

class MapArbiter {
 public:
  MapArbiter(const Survey& survey, ArbiterOutbox& outbox)
      : survey_(survey), world_(simulation_of(survey)), outbox_(outbox) {}

  void open(Id keeper, const OpenMap& plan);
  void close(Id keeper, bool unless_visited);
  // Evicts whatever stands on a closed map, and removes the map once nothing more can arrive there.
  void empty_closed_maps(const std::function<void(Found, Point outlet)>& evict);

  // With this tick's changes so far.
  const Atlas& atlas() const { return changed_ ? *changed_ : world_.atlas(); }
  bool is_open_ground(Point at) const;
  std::optional<Atlas> take_changed_atlas() { return std::exchange(changed_, {}); }

 private:
  Atlas& changed_atlas() { return changed_ ? *changed_ : changed_.emplace(world_.atlas()); }

  const Survey& survey_;
  const Simulation& world_;
  ArbiterOutbox& outbox_;
  std::optional<Atlas> changed_;
};

}  // namespace myriad
