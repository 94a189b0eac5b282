// Keeps one client's table of entities in line with what its player sees. Whatever does not fit a packet waits for the
// next, and a strike or a death that waits is still sent.
#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "protocol/stream/details.h"
#include "replication/map/interest/vision.h"
#include "replication/map/streamed/pace_meter.h"
#include "replication/map/streamed/precision_control.h"
#include "replication/stats.h"
#include "sim/storage/id_map.h"

namespace myriad {

class EntityStream {
 public:
  struct Room {
    size_t for_entries = 0;  // In bits.
    size_t in_all = 0;
    size_t mean_for_changes = 0;
  };

  EntityStream(const Simulation& world, const SampleTable& samples, const Vision& vision, Player player)
      : world_(world), samples_(samples), vision_(vision), player_(player), details_(world.game(), player) {}

  const protocol::EntityTable& table() const { return table_; }
  // For an entity that is shown or remembered.
  protocol::Handle handle_of(Id id) const { return handles_.find(id); }
  size_t entries_waiting() const { return waiting_.size(); }

  // On each tick, in this order.
  void prefetch() const;
  void absorb(std::span<const Vision::Slot> changes);
  // The client predicts it, from now until it is released or leaves sight.
  void withhold(Vision::Slot slot);
  void release(Vision::Slot slot);
  // The entities and the details, each after its flag.
  void write(PacketBody& packet, BitModel& bits, const Room& room, bool with_checksum);

 private:
  using Codec = protocol::EntityCodec<ArithmeticEncoder>;
  struct Link {
    protocol::Handle handle = protocol::no_handle;
    bool is_waiting = false;
    bool is_withheld = false;
  };
  // What the client has yet to be told.
  struct Source {
    Vision::Slot slot = Vision::no_slot;  // None once it has left.
    int32_t last_health = 0;
    bool died = false;
    bool struck = false;
    bool restyled = false;
    bool is_new = false;
    std::pair<Id, protocol::Handle> last_target = {};  // Saves looking it up again.
  };

  void prune_waiting();
  void queue_entry(Vision::Slot slot);
  void unlink(Link& link);
  void link(Vision::Slot slot, protocol::Handle handle);
  protocol::Attributes shown(const Sample& sample);
  void write_entries(Codec& codec, const ArithmeticEncoder& encoder, size_t most_bits);
  protocol::Handle target_of(const protocol::StreamedEntity& entity, Id wanted) const;
  void examine(protocol::Handle handle, protocol::Precision precision);
  // False if any was left for later.
  bool settle_changes();
  void write_details(BitWriter& out, BitModel& bits, const protocol::EntityNews& news);

  const Simulation& world_;
  const SampleTable& samples_;
  const Vision& vision_;
  Player player_;

  protocol::EntityTable table_;
  protocol::EntityModel model_;
  protocol::DetailCodec details_;
  std::vector<uint32_t> names_;  // The client's number for each of the sample table's, or zero.

  std::vector<Link> links_;      // By slot.
  std::vector<Source> sources_;  // By handle.
  IdMap<protocol::Handle, protocol::no_handle> handles_;
  std::vector<Vision::Slot> waiting_;
  protocol::HandleSet to_examine_;
  PrecisionControl precision_;
  PaceMeter paces_;

  // The packet in progress.
  std::vector<protocol::Change> changes_;
  std::deque<protocol::Attributes> new_attributes_;
};

}  // namespace myriad
