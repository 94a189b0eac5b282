// Everything that one region's entities can see, gathered from the nine regions and indexed when first asked for.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/storage/region_state.h"

namespace myriad {

class Neighbourhood {
 public:
  // Every entity that will ask anything is inside `askers`.
  void enter(const RegionState& region, const Bounds& askers, int32_t reach);

  // Living entities of a kind in a circle around an entity of the region, itself aside. The radius is within reach.
  detail::Matches within(size_t kind, const Head& asker, int32_t radius, bool strangers_only);
  // Its head is null when there is no such living entity within reach.
  detail::Candidate find(size_t kind, const Head& asker, Id id) const;

 private:
  class Grid {
   public:
    void build(const RegionState& region, size_t kind, const Bounds& area, int32_t cell_shift);
    detail::Matches scan(const Head& asker, int32_t radius, bool strangers_only);

    bool built = false;

   private:
    struct Gathered {
      const Head* head = nullptr;
      uint32_t cell = 0;
      RegionMask witness = 0;
    };

    // Among the region's own rows. It lets a scan leave out the asker.
    std::optional<int32_t> offset_of(const Head& head) const;

    std::span<const std::byte> own_rows_;
    Point origin_;
    int32_t cell_shift_ = 0;
    uint32_t cells_per_row_ = 0;
    std::vector<Gathered> gathered_;
    std::vector<uint32_t> cell_starts_;
    std::vector<int32_t> xs_;
    std::vector<int32_t> ys_;
    std::vector<int32_t> owners_;
    std::vector<int32_t> offsets_;
    std::vector<detail::Candidate> candidates_;
    std::vector<uint32_t> matches_;
  };

  // Most queries are about touching, and need only a thin rim of the regions around.
  struct Grids {
    Grid close;
    Grid wide;
  };

  const RegionState* region_ = nullptr;
  Bounds askers_;
  int32_t reach_ = 0;
  bool one_owner_ = false;
  uint64_t kinds_near_ = 0;  // A bit for each kind, modulo 64, set if any of the nine regions holds one.
  std::vector<Grids> grids_;
};

}  // namespace myriad
