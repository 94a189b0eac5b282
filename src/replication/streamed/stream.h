// The server's side of streamed delivery for one viewer: it fills the bytes that it is given with the most pressing
// differences between what the player sees and what the client was last told. The rest wait, and grow more pressing.
#pragma once

#include <span>
#include <vector>

#include "replication/interest/visibility.h"
#include "replication/streamed/ground_stream.h"

namespace myriad {

class Stream : IdNames {
 public:
  Stream(const World& world, const Terrain& untouched, Player player, bool strict_fog)
      : world_(world), player_(player), visibility_(player), ground_(untouched, strict_fog) {}

  // Both in ascending order.
  void set_regions(std::vector<RegionKey> streamed, std::span<const RegionKey> known);
  void look_afresh() { visibility_.look_afresh(); }
  bool is_idle() const { return visibility_.is_idle(); }
  // How many of the player's own entities had yet to enter when it was last asked to tell.
  size_t own_missing() const { return is_idle() ? 0 : own_missing_; }

  struct Part {
    BitWriter bits;           // Empty when there is nothing to tell.
    std::vector<Player> met;  // The owners of the entities that entered.
  };
  // Call after every tick, unless it is idle. Streams of one world may do this at the same time.
  Part tell(int64_t most_bytes, bool with_checksum);

 private:
  struct Owed {
    uint64_t urgency = 0;
    Sighted* entity = nullptr;
  };
  struct Draft;

  bool write(BitWriter& out, Id id) const override;
  Id read(BitReader& /*in*/) const override { return Id::none; }

  protocol::Appearance shown(const Sighted& entity) const;
  std::vector<Owed> reckon();
  bool add(Draft& draft, Sighted& entity);
  void write_state(BitWriter& out, const Draft& draft, uint32_t handle, const Value& state) const;
  void write_changes(BitWriter& out, Draft& draft);
  uint64_t checksum() const;

  const World& world_;
  Player player_;
  Visibility visibility_;
  GroundStream ground_;
  std::vector<RegionKey> known_;
  size_t names_told_ = 1;
  size_t own_missing_ = 0;
  std::vector<Sighted*> by_handle_;  // Null where free.
  std::vector<uint32_t> free_handles_;
};

}  // namespace myriad
