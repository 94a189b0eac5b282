// What a client holds of a tile map. `StreamedMap` and `PredictedRegions` each read one kind of packet.
#pragma once

#include <span>
#include <vector>

#include "client/replica/replica.h"

namespace myriad {

class MapState {
 public:
  struct Checksums {
    size_t count = 0;
    std::vector<RegionKey> failed = {};
  };

  MapState(const MapState&) = delete;
  MapState& operator=(const MapState&) = delete;
  virtual ~MapState() = default;

  // The entities that it simulates, with the ground and the records.
  const Simulation& world() const { return world_; }

  // Steps one tick, with that tick's packet. If the read fails, the state is of no further use.
  virtual Checksums advance(BitReader& packet) = 0;
  // The regions that it has whole, in ascending order.
  virtual std::span<const RegionKey> known() const { return {}; }
  virtual Replica::Counts counts() const = 0;
  virtual ReplicaSurvey survey(bool /*for_script*/) const { return {Survey(world_), nullptr}; }
  // To a list of its world's entities.
  virtual void add_to(DrawList& /*list*/) const {}
  // Where there may be something to draw, in ascending order.
  virtual std::vector<RegionKey> occupied_regions() const = 0;

 protected:
  MapState(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick)
      : world_(game, std::move(charter), Terrain(terrain), tick) {}

  // A player's number, and their record.
  void read_record_into_world(BitReader& in);

  Simulation world_;
};

}  // namespace myriad
