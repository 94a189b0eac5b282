// The entities' part of a streamed packet. Coding it, in either direction, applies it to the table. In order:
//
//   precision    of this packet's positions
//   entries      entities that come into sight, new or remembered
//   paces        of kinds, where they have changed
//   wakes        entities that were inactive, and have a change
//   changes      for each active entity: its target, a strike, health, other attributes, its end, and a keyframe
//   checksum     now and then
//
// No field counts ticks or packets, so nothing wraps.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "protocol/stream/entity_model.h"
#include "protocol/stream/nearby_entities.h"
#include "protocol/stream/symbol_coder.h"

namespace myriad::protocol {

struct Entry {
  Id id = Id::none;
  Handle remembered = no_handle;
  Point at;
  Attributes attributes;
};

struct Pace {
  uint32_t kind = 0;
  int32_t steps = 0;
};

// What becomes of one entity on one tick.
struct Change {
  enum class Fate : uint8_t { stays, leaves, dies };

  Handle handle = no_handle;
  Handle target = no_handle;
  int32_t health = 0;
  const Attributes* attributes = nullptr;  // Null unless another than health has changed.
  bool striking = false;
  Fate fate = Fate::stays;
  MotionKeyframe keyframe = {};
  bool is_sent = false;

  bool has_event(const StreamedEntity& entity) const {
    return target != entity.target || health != entity.attributes.health || attributes != nullptr || striking ||
           fate != Fate::stays;
  }
};

// What one packet did, besides changing the table.
struct EntityNews {
  std::vector<Handle> entered;
  std::vector<Handle> restyled;  // An attribute other than health has changed.
  bool had_checksum = false;
};

template <class Coder>
class EntityCodec {
 public:
  EntityCodec(Coder& coder, EntityTable& table, EntityModel& model, BitModel& bits, Player viewer)
      : coder_(coder), symbols_(coder, bits), table_(table), model_(model), viewer_(viewer) {}

  // In this order. A reader passes nothing, and calls `entry` until it returns false.
  void precision(Precision value = {});
  // Null ends the entries.
  bool entry(const Entry* value = nullptr);
  void paces(std::span<const Pace> values = {});
  // In ascending order of handle. Once about `most_bits` are written in all, the rest are left for the next packet.
  void changes(std::span<Change> values = {}, size_t most_bits = 0);
  void checksum(bool included = false);

  const EntityNews& news() const { return news_; }
  // Null unless what was read makes no sense.
  const char* fault() const { return fault_; }

 private:
  Handle new_entry(const Entry& value);
  Handle returning_entry(const Entry& value);
  Point position(BitContext context, Point value, Point near);
  void attributes(BitContext context, Attributes& held, const Attributes& value);
  void wakes(std::span<const Change> values, size_t most_bits);
  bool is_full(size_t most_bits) const;
  void change(Handle handle, const Change& value);
  // False if the entity has gone.
  bool event(Handle handle, const Change& value, bool& halted);
  void target(Handle handle, Handle value);
  void note_strike(StreamedEntity& entity);
  void health(StreamedEntity& entity, int32_t value);
  void keyframe(StreamedEntity& entity, const MotionKeyframe& value, bool halted);

  Coder& coder_;
  SymbolCoder<Coder> symbols_;
  EntityTable& table_;
  EntityModel& model_;
  Player viewer_;
  std::optional<NearbyEntities> nearby_;
  EntityNews news_;
  const char* fault_ = nullptr;
};

extern template class EntityCodec<ArithmeticEncoder>;
extern template class EntityCodec<ArithmeticDecoder>;

}  // namespace myriad::protocol
