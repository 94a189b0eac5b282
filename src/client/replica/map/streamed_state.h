// What a client has been streamed: the ground, and each entity's appearance, interpolated between the positions sent.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "protocol/world/stream.h"
#include "sim/simulation.h"

namespace myriad {

class StreamedState : IdNames {
 public:
  struct Entry {
    Id id = Id::none;  // None where the handle is free.
    protocol::Appearance latest;
    Point from;
    Tick interpolation_began = 0;
    uint32_t interpolation_ticks = 1;
    Tick struck_at = 0;
    bool dying = false;
    // For the viewer's own: as it was when its activity last changed, with no ids or positions.
    Value state;

    Point at(Tick tick) const;
  };

  explicit StreamedState(const Simulation& world) : world_(world), ground_(world.terrain().spec()) {}

  // Call on every tick, after the world has stepped, and then `read_part` if the packet has a streamed part.
  void begin_tick() { dying_.clear(); }
  // True if it held a checksum. One that differs fails the read.
  bool read_part(BitReader& in);

  // The living, and those that died on the last tick.
  template <class Visit>
  void each(Visit visit) const {
    for (const std::vector<Entry>* entries : {&by_handle_, &dying_}) {
      for (const Entry& entry : *entries) {
        // One that prediction has taken over may not have been withdrawn yet.
        if (entry.id != Id::none && world_.regions().directory().find(entry.id) == nullptr) visit(entry);
      }
    }
  }
  size_t size() const { return by_handle_.size() - free_handles_.size(); }
  uint64_t deaths() const { return deaths_; }
  const std::vector<std::string>& names() const { return names_; }
  const Terrain& ground() const { return ground_; }
  // The viewer's own entities, for a Survey of this and the replica's world. Null when none is streamed.
  std::unique_ptr<Simulation> own_entities() const;

 private:
  bool write(BitWriter& /*out*/, Id /*id*/) const override { return false; }
  Id read(BitReader& in) const override;

  Entry* entry_at(BitReader& in, uint64_t handle);
  protocol::Change read_change(BitReader& in, const protocol::Appearance& from) const;
  void read_ground(BitReader& in);
  std::vector<uint32_t> read_changes(BitReader& in);
  void read_entries(BitReader& in);
  void read_states(BitReader& in);

  const Simulation& world_;
  Terrain ground_;
  std::vector<std::string> names_ = {""};
  std::vector<Entry> by_handle_;
  std::vector<uint32_t> free_handles_;
  std::vector<Entry> dying_;
  uint64_t deaths_ = 0;
};

}  // namespace myriad
