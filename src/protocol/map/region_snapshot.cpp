#include "protocol/map/region_snapshot.h"

#include <algorithm>
#include <array>
#include <utility>

#include "protocol/map/segment.h"
#include "schema/compression.h"

namespace myriad::protocol {
namespace {

constexpr size_t least_crowd = 16;
constexpr size_t farthest_base = 256;
constexpr int base_order = 3;
constexpr size_t heaviest_field = 8;
constexpr size_t fields_compared = 32;

BitContext count_topic(size_t kind) { return subtopic(subtopic(contexts::region_snapshot, 0), kind); }
constexpr BitContext base_topic = subtopic(contexts::region_snapshot, 1);
constexpr BitContext entity_topic = subtopic(contexts::region_snapshot, 2);

// Goes by public fields alone, so that the choice tells nothing of a secret.
class Likeness {
 public:
  explicit Likeness(const Type& type) : type_(type) {
    for (size_t index = 0; index < std::min(type.fields.size(), fields_compared); ++index) {
      const Field& field = type.fields[index];
      weights_[index] = static_cast<uint16_t>(field.secret ? 0 : std::min<size_t>(field.type.size, heaviest_field));
    }
  }

  // How many rows lie between this one and the likest of those that were given before it.
  size_t rows_to_likest(const Head& row) {
    PerField& print = prints_.emplace_back();
    for (size_t index = 0; index < fields_compared; ++index) {
      if (weights_[index] == 0) continue;
      const Field& field = type_.fields[index];
      print[index] = static_cast<uint16_t>(hash_value(field.type, field.in(state_of(row))));
    }
    size_t likest = 0;
    uint16_t most = 0;
    for (size_t between = 0; between < std::min(prints_.size() - 1, farthest_base); ++between) {
      const uint16_t shared = weight_shared(print, prints_[prints_.size() - 2 - between]);
      // A nearer one is shorter to name.
      if (between != 0 && shared <= most + 1) continue;
      most = shared;
      likest = between;
    }
    return likest;
  }

 private:
  using PerField = std::array<uint16_t, fields_compared>;

  uint16_t weight_shared(const PerField& one, const PerField& other) const {
    uint16_t sum = 0;
    for (size_t index = 0; index < fields_compared; ++index)
      sum = static_cast<uint16_t>(sum + (weights_[index] & -static_cast<int>(one[index] == other[index])));
    return sum;
  }

  const Type& type_;
  PerField weights_{};
  std::vector<PerField> prints_;
};

void write_rows(BitWriter& out, StateWriter& writer, const Game& game, size_t kind, const Table& table) {
  const EntityCopy blank = blank_entity(game, kind);
  Likeness likeness(*game.kinds[kind].type);
  for (uint32_t rank = 0; rank < table.rows.size(); ++rank) {
    const Head& row = table.rows[rank];
    uint32_t between = 0;
    if (table.rows.size() >= least_crowd) {
      between = static_cast<uint32_t>(likeness.rows_to_likest(row));
      out.about(base_topic);
      out.number(between, base_order);
    }
    out.about(entity_topic);
    writer.entity(kind, row, table.near_messages_of(row.id), rank == 0 ? blank.head() : table.rows[rank - 1 - between]);
  }
}

std::vector<EntityCopy> read_entities(BitReader& in, const Simulation& replica, const RegionKey& key) {
  const Game& game = replica.game();
  StateReader reader(in, game, replica.tick(), public_coding(key));
  std::vector<EntityCopy> entities;
  for (size_t kind = 0; kind < game.kinds.size(); ++kind) {
    in.about(count_topic(kind));
    const size_t count = in.count();
    for (size_t rank = 0; rank < count && in.ok(); ++rank) {
      size_t between = 0;
      if (count >= least_crowd) {
        in.about(base_topic);
        between = static_cast<size_t>(in.number_up_to(rank == 0 ? 0 : rank - 1, base_order));
      }
      in.about(entity_topic);
      entities.push_back(reader.entity(
          kind, rank == 0 ? blank_entity(game, kind).head() : entities[entities.size() - 1 - between].head()));
      if (!key.contains(entities.back().head().at)) in.fail("an entity is outside its region");
    }
  }
  if (!in.ok()) entities.clear();
  return entities;
}

}  // namespace

BitWriter write_region_snapshot(const Simulation& world, const RegionKey& key) {
  constexpr size_t least_bits_to_compress = 2048;
  const Game& game = world.game();
  const RegionState* region = world.regions().find(key);
  BitWriter plain = BitWriter::marking();
  StateWriter writer(plain, game, world.tick(), public_coding(key));
  for (size_t kind = 0; kind < game.kinds.size(); ++kind) {
    const size_t count = region == nullptr ? 0 : region->tables[kind].rows.size();
    plain.about(count_topic(kind));
    plain.number(count);
    if (count != 0) write_rows(plain, writer, game, kind, region->tables[kind]);
  }
  BitWriter out;
  if (out.flag(plain.size_bits() >= least_bits_to_compress)) {
    BitModel fresh;
    compress(out, fresh, plain);
  } else {
    out.append(plain);
  }
  return out;
}

std::vector<EntityCopy> read_region_snapshot(BitReader& in, const Simulation& replica, const RegionKey& key) {
  if (!in.flag()) return read_entities(in, replica, key);
  BitModel fresh;
  Decompressor decompressor(in, fresh);
  std::vector<EntityCopy> entities = read_entities(decompressor.plain(), replica, key);
  decompressor.finish();
  return entities;
}

}  // namespace myriad::protocol
