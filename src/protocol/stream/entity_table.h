// The entities that one client has been streamed. The server keeps the same table for it, and both change it only by
// coding the same packets. An entity that leaves sight is remembered for a while, so that it can come back cheaply.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/attributes.h"
#include "protocol/stream/handle_set.h"
#include "protocol/stream/track.h"

namespace myriad::protocol {

inline constexpr size_t most_streamed = size_t{1} << 16U;
inline constexpr size_t most_remembered = 2048;
inline constexpr size_t most_names = 1024;
inline constexpr size_t most_name_bytes = 64;

struct StreamedEntity {
  enum class State : uint8_t {
    free,
    shown,
    dying,  // Shown until the next tick.
    remembered
  };

  MapTrack track;
  Handle target = no_handle;
  State state = State::free;
  bool striking = false;  // On this tick.

  // What the coder predicts from.
  bool lost_target = false;  // On this tick.
  uint8_t ticks_quiet = 0;
  uint8_t ticks_since_strike = UINT8_MAX;
  uint8_t last_strike_gap = 0;
  uint8_t hits_due_next = 0;  // How many blows were aimed at it on this tick.
  uint8_t hits_due = 0;
  uint16_t shots_due = 0;  // Bit n is set if a shot should land n - 1 ticks from now.
  uint16_t attacker_kind = 0;

  Id id = Id::none;
  Attributes attributes;
};

class EntityTable {
 public:
  const StreamedEntity& operator[](Handle handle) const { return entities_[handle]; }
  StreamedEntity& operator[](Handle handle) { return entities_[handle]; }
  // Every handle is below this.
  Handle end() const { return static_cast<Handle>(entities_.size()); }
  bool is_shown(Handle handle) const { return is_shown_.contains(handle); }
  size_t shown() const { return shown_; }
  const HandleSet& all_shown() const { return is_shown_; }
  // Those that have left sight, the latest last.
  size_t remembered() const { return remembered_.size(); }
  Handle remembered_at(size_t index) const { return remembered_[index].handle; }
  size_t index_of_remembered(Handle handle) const;

  // An active entity has changed lately, or is moving. Only these cost anything on a tick.
  const HandleSet& active() const { return active_; }
  void activate(Handle handle);
  // Those whose track or target the last `advance` changed.
  const HandleSet& advanced() const { return advanced_; }

  // Call on every tick, before its changes. Returns the ids that it has forgotten.
  std::vector<Id> advance();
  Handle add(Id id);
  void bring_back(size_t remembered_index);
  void withdraw(Handle handle, bool died);
  // Those that died on this tick.
  std::span<const Handle> dying() const { return dying_; }

  // A sum over the entities that are shown.
  uint64_t checksum() const;

 private:
  struct Remembered {
    Handle handle = 0;
    uint64_t since = 0;
  };

  void show(Handle handle);

  std::vector<StreamedEntity> entities_;
  HandleSet is_shown_;  // So that asking about a target does not miss the cache.
  HandleSet active_;
  HandleSet advanced_;
  std::vector<Remembered> remembered_;
  std::vector<Handle> dying_;
  std::vector<Handle> free_;
  size_t shown_ = 0;
  uint64_t ticks_ = 0;
};

}  // namespace myriad::protocol
