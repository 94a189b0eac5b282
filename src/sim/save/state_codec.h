// The bits of entities, far messages and ground, shared by saves, the journal and the wire.
#pragma once

#include <span>
#include <vector>

#include "myriad/game.h"
#include "schema/binary.h"
#include "sim/simulation.h"

namespace myriad {

inline constexpr size_t most_recipients = size_t{1} << 16U;

// One run of values. Due ticks are written relative to `tick`, and positions to the anchor of `coding`.
class StateWriter {
 public:
  StateWriter(BitWriter& out, const Game& game, Tick tick, Coding coding)
      : out_(out), game_(game), tick_(tick), coding_(coding) {}

  void id(Id value) { write_id(out_, value, coding_); }
  void body(const Value& value);
  void far_message(const FarMessage& value);
  // As a difference from `base`, another row of the same kind.
  void entity(size_t kind, const Head& row, std::span<const NearMessage> near_messages, const Head& base);
  // In order of kind. Each is a difference from the one before, which is usually a sibling and much alike.
  void entities(std::span<const EntityCopy* const> entity_copies);
  // The same bits as `entities`. A null region is an empty one.
  void region(const RegionState* value);

 private:
  template <class Each>
  void run(size_t kind, size_t count, Each each);

  BitWriter& out_;
  const Game& game_;
  Tick tick_;
  Coding coding_;
};

class StateReader {
 public:
  StateReader(BitReader& in, const Game& game, Tick tick, Coding coding)
      : in_(in), game_(game), tick_(tick), coding_(coding) {}

  Id id() { return read_id(in_, coding_); }
  Value body();
  FarMessage far_message();
  EntityCopy entity(size_t kind, const Head& base);
  // Fails unless all of them are inside the region.
  std::vector<EntityCopy> entities(const RegionKey& key);

 private:
  void envelope(PendingMessage& value, BitContext birthplace);

  BitReader& in_;
  const Game& game_;
  Tick tick_;
  Coding coding_;
};

// A row of the kind with nothing set.
EntityCopy blank_entity(const Game& game, size_t kind);

// For a stored region's entities.
Coding coding_in(const Game& game, const RegionKey& key);
void write_region_key(BitWriter& out, const RegionKey& key, const RegionKey& near);
RegionKey read_region_key(BitReader& in, const RegionKey& near, bool in_space = false);
// Without its `id_key`, since clients are sent this.
void write_charter(BitWriter& out, const Charter& charter, const TerrainSpec& terrain);
Charter read_charter(BitReader& in, const Game& game, TerrainSpec& terrain);

}  // namespace myriad
