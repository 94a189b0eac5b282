// The server's side of streamed delivery for one viewer: it fills the bytes that it is given with the most urgent
// differences between what the player sees and what the client was last sent. The rest wait, and grow more urgent.
#pragma once

#include <span>
#include <vector>

#include "replication/interest/visibility.h"
#include "replication/streamed/ground_stream.h"

namespace myriad {

class Stream : IdNames {
 public:
  Stream(const Simulation& world, const Terrain& generated, Player player, bool strict_fog)
      : world_(world), player_(player), visibility_(player), ground_(generated, strict_fog) {}

  // Both in ascending order.
  void set_regions(std::vector<RegionKey> streamed, std::span<const RegionKey> known);
  void invalidate() { visibility_.invalidate(); }
  bool is_idle() const { return visibility_.is_idle(); }
  // How many of the player's own entities had yet to enter at the last update.
  size_t own_missing() const { return is_idle() ? 0 : own_missing_; }

  struct Update {
    BitWriter bits;              // Empty when there is nothing to send.
    std::vector<Player> owners;  // The owners of the entities that entered.
  };
  // Call after every tick, unless it is idle. Streams of one world may do this at the same time.
  Update write_update(int64_t most_bytes, bool with_checksum);

 private:
  struct Pending {
    uint64_t priority = 0;
    VisibleEntity* entity = nullptr;
  };
  struct Draft;

  bool write(BitWriter& out, Id id) const override;
  Id read(BitReader& /*in*/) const override { return Id::none; }

  protocol::Appearance shown(const VisibleEntity& entity) const;
  std::vector<Pending> prioritise();
  bool add(Draft& draft, VisibleEntity& entity);
  void write_state(BitWriter& out, const Draft& draft, uint32_t handle, const Value& state) const;
  void write_changes(BitWriter& out, Draft& draft);
  uint64_t checksum() const;

  const Simulation& world_;
  Player player_;
  Visibility visibility_;
  GroundStream ground_;
  std::vector<RegionKey> known_;
  size_t names_sent_ = 1;
  size_t own_missing_ = 0;
  std::vector<VisibleEntity*> by_handle_;  // Null where free.
  std::vector<uint32_t> free_handles_;
};

}  // namespace myriad
