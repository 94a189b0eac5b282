// Short names for the entities that a viewer knows.
#pragma once

#include "sim/save/state_codec.h"

namespace myriad::protocol {

int kind_bits(const Game& game);
size_t read_kind(BitReader& in, const Game& game);
// Null if there is no such row.
const Head* row_at(const RegionState* region, size_t kind, uint64_t rank);

// Names an entity by which of the nine regions it is in, its kind and its rank, as of the previous tick; or, if a
// service is bringing it into being on this tick, by what its id is derived from.
class ShortIds : public IdNames {
 public:
  struct Newborn {
    Id creator = Id::none;
    uint32_t ordinal = 0;
  };

  ShortIds(const Simulation& world, Tick tick, const RegionKey& key, RegionMask known)
      : world_(world), conceived_(tick - world.game().far_delay), key_(key), known_(known) {}

  bool write(BitWriter& out, Id id) const override;
  Id read(BitReader& in) const override;

  std::optional<Newborn> as_newborn(Id id) const;
  Id id_of(Newborn newborn) const { return derive_id(newborn.creator, conceived_, newborn.ordinal); }

 private:
  const Simulation& world_;
  Tick conceived_;
  RegionKey key_;
  RegionMask known_;
};

}  // namespace myriad::protocol
