// What one region's bodies can see, in it and the 26 around it. Cells only narrow the search: every answer is decided
// by exact differences of position, so it does not depend on where their edges fall.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/space/physics.h"
#include "sim/storage/region_state.h"

namespace myriad {

class SpaceNeighbourhood {
 public:
  void enter(const RegionState& region);
  // For askers that are held, and see nothing.
  void leave() {
    near_.clear();
    solid_steps_ = {};
  }

  // The other living bodies of a kind whose centres are within the radius, in no particular order.
  std::span<const Head* const> within(size_t kind, const Head& asker, int32_t radius, bool strangers_only);
  // Null unless it is alive and within reach.
  const Head* find(size_t kind, const Head& asker, Id id) const;
  // With solid bodies, earliest first.
  std::span<const Contact> contacts(const Head& asker);

 private:
  using Triple = BodyIndex::Triple;

  struct Near {
    const RegionState* region = nullptr;
    Triple corner{};  // From the asker's region's, in metres.
    BodyIndex::Box box;

    bool touches(const Triple& centre, int32_t margin) const;
  };

  Triple place_of(const Head& asker) const;
  // Calls `visit(index, centre)` for each region that the box touches, with the centre from that region's corner.
  template <class Visit>
  void each_region_in_box(const Triple& centre, int32_t margin, Visit visit) const;

  Long3 corner_;
  std::vector<Near> near_;  // The asker's own region is first.
  BodyIndex::Box solid_steps_;
  int32_t largest_radius_ = 0;
  std::vector<const Head*> matches_;
  std::vector<Contact> contacts_;
};

}  // namespace myriad
