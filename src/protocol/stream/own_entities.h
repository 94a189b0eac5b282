// What a client that predicts its player's own entities cannot work out. In order:
//
//   messages       from the player's services
//   (the client steps here)
//   corrections    each as a difference from what the client has just worked out
//   drops          entities that it is to predict no more
//   additions      entities that it is to predict from now on
//   checksum       now and then
//
// An entity that it predicts is named by its index among them, in order of id. How many bits are read never depends on
// the entities' states, so a client that has gone wrong can read on until a checksum tells it so.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "protocol/stream/entity_table.h"
#include "sim/save/state_codec.h"

namespace myriad::protocol {

inline constexpr size_t most_predicted = size_t{1} << 16U;

// Each end has one, for as long as the stream lasts. It keeps the list of the entities that are predicted.
class OwnEntityCodec : private IdNames {
 public:
  // An id that is in the table is named by its handle. A reader needs no `handle_of`.
  OwnEntityCodec(const Game& game, Player player, const EntityTable& table, std::function<Handle(Id)> handle_of = {});

  // In ascending order. It changes only in `end_packet`.
  std::span<const Id> held() const { return held_; }
  std::optional<size_t> index_of(Id id) const;

  // The recipients are indices, in ascending order. `near` is where the first of them stands.
  void write_message(BitWriter& out, Tick tick, const FarMessage& message, std::span<const size_t> recipients,
                     Point near);
  static void end_messages(BitWriter& out);
  // In ascending order of id.
  void write_correction(BitWriter& out, Tick tick, const EntityCopy& guess, const EntityCopy& truth);
  // In ascending order. It ends the corrections.
  void write_drops(BitWriter& out, std::vector<Id> ids);
  void write_addition(BitWriter& out, Tick tick, const EntityCopy& entity);
  // It ends the additions.
  static void write_checksum(BitWriter& out, std::optional<uint64_t> checksum);

  // Before the replica's step, and after it.
  std::vector<FarMessage> read_messages(BitReader& in, const Simulation& replica);
  struct Changes {
    std::vector<EntityCopy> entities;  // Corrected or added.
    std::vector<Id> dropped;
    std::optional<uint64_t> checksum;
  };
  Changes read_changes(BitReader& in, const Simulation& replica);

  void end_packet();
  // Of some of the entities, and others on the next tick that has one. Call after `end_packet`.
  uint64_t checksum(const Simulation& world) const;

 private:
  // Corrections mostly repeat a few patterns of fields. A writer numbers them, and the number is a context for the
  // rest.
  static constexpr int pattern_bits = 3;
  struct Pattern {
    uint64_t hash = 0;
    uint64_t uses = 0;
  };

  bool write(BitWriter& out, Id id) const override;
  Id read(BitReader& in) const override;

  Coding coding_near(Point anchor) const { return {.anchor = anchor, .names = this}; }
  size_t number_for(uint64_t pattern);
  void write_index(BitWriter& out, BitContext context, size_t index);
  Id read_index(BitReader& in, BitContext context);

  const Game& game_;
  Player player_;
  const EntityTable& table_;
  std::function<Handle(Id)> handle_of_;
  std::vector<Id> held_;
  std::vector<EntityCopy> last_added_;  // By kind.
  std::array<Pattern, size_t{1} << pattern_bits> patterns_ = {};

  // The packet in progress.
  std::optional<size_t> last_index_;
  size_t last_gap_ = 0;
  std::vector<Id> dropped_;
  std::vector<Id> added_;
};

}  // namespace myriad::protocol
