#include "protocol/map/segment.h"

#include <utility>

#include "protocol/map/segment_messages.h"
#include "protocol/map/short_ids.h"

namespace myriad::protocol {
namespace {

enum BirthPart : uint8_t { birth_creator, birth_ordinal, birth_kind, birth_entity };

struct Birth {
  ShortIds::Newborn name;
  const EntityCopy* entity = nullptr;
};

bool write_corrections(BitWriter& out, StateWriter& writer, const Game& game, const RegionState* region,
                       RegionMask known) {
  bool any = false;
  size_t last_kind = 0;
  uint32_t next_rank = 0;
  for (const EntityUpdate& outcome :
       region != nullptr ? std::span(region->unpredictable) : std::span<const EntityUpdate>()) {
    if ((outcome.witnesses & ~known) == 0) continue;
    const size_t kind = outcome.entity.kind();
    if (std::exchange(last_kind, kind) != kind) next_rank = 0;
    any = out.flag_about(contexts::next_correction, true);
    out.bits(kind, kind_bits(game));
    out.number(outcome.rank - std::exchange(next_rank, outcome.rank + 1), 3);
    out.about(contexts::correction);
    writer.entity(kind, outcome.entity.head(), outcome.entity.near_messages, region->tables[kind].rows[outcome.rank]);
  }
  out.flag_about(contexts::next_correction, false);
  return any;
}

std::vector<EntityUpdate> read_corrections(BitReader& in, StateReader& reader, const Game& game,
                                           const RegionState* region) {
  std::vector<EntityUpdate> corrections;
  size_t last_kind = 0;
  uint64_t next_rank = 0;
  while (in.flag_about(contexts::next_correction)) {
    const size_t kind = read_kind(in, game);
    if (std::exchange(last_kind, kind) != kind) next_rank = 0;
    const uint64_t rank = next_rank + in.number(3);
    next_rank = rank + 1;
    in.about(contexts::correction);
    if (const Head* row = row_at(region, kind, rank)) {
      corrections.push_back({static_cast<uint32_t>(rank), 0, reader.entity(kind, *row)});
      corrections.back().entity.head().id = row->id;
      corrections.back().entity.head().owner = row->owner;
    } else {
      reader.entity(kind, blank_entity(game, kind).head());
    }
  }
  return corrections;
}

// What a newborn is written as a difference from.
EntityCopy infant(const Game& game, size_t kind, const ShortIds& names, ShortIds::Newborn name) {
  EntityCopy entity = blank_entity(game, kind);
  entity.head().id = names.id_of(name);
  entity.head().owner = player_of(name.creator);
  return entity;
}

// Siblings come one after another, and are named by that.
void write_births(BitWriter& out, StateWriter& writer, const Game& game, const ShortIds& names,
                  std::span<const Birth> births) {
  ShortIds::Newborn next;
  for (const auto& [name, entity] : births) {
    out.flag_about(contexts::next_birth, true);
    if (out.flag_about(subtopic(contexts::birth, birth_creator),
                       name.creator != next.creator || name.ordinal < next.ordinal)) {
      out.number(service_of(name.creator));
      out.number(player_of(name.creator), 3);
      next.ordinal = 0;
    }
    out.about(subtopic(contexts::birth, birth_ordinal));
    out.number(name.ordinal - next.ordinal);
    next = {name.creator, name.ordinal + 1};
    out.about(subtopic(contexts::birth, birth_kind));
    out.bits(entity->kind(), kind_bits(game));
    out.about(subtopic(contexts::birth, birth_entity));
    writer.entity(entity->kind(), entity->head(), entity->near_messages,
                  infant(game, entity->kind(), names, name).head());
  }
  out.flag_about(contexts::next_birth, false);
}

std::vector<EntityCopy> read_births(BitReader& in, StateReader& reader, const Game& game, const ShortIds& names,
                                    const RegionKey& key) {
  std::vector<EntityCopy> births;
  for (ShortIds::Newborn name; in.flag_about(contexts::next_birth); ++name.ordinal) {
    if (in.flag_about(subtopic(contexts::birth, birth_creator))) {
      const auto service = static_cast<size_t>(in.number_up_to(most_services - 1));
      name = {service_id(service, static_cast<Player>(in.number_up_to(last_player, 3))), 0};
    }
    in.about(subtopic(contexts::birth, birth_ordinal));
    name.ordinal += static_cast<uint32_t>(in.number_up_to(most_recipients));
    in.about(subtopic(contexts::birth, birth_kind));
    const size_t kind = read_kind(in, game);
    in.about(subtopic(contexts::birth, birth_entity));
    births.push_back(reader.entity(kind, infant(game, kind, names, name).head()));
    if (!key.contains(births.back().head().at)) in.fail("an entity is outside its region");
  }
  return births;
}

}  // namespace

SegmentBits write_segment(BitWriter& out, const Simulation& world, const RegionKey& key, RegionMask known,
                          std::span<const BorderCrossing* const> arrivals) {
  const Game& game = world.game();
  const RegionState* region = world.regions().find(key);
  const ShortIds names(world, world.tick(), key, known);
  BitWriter segment = BitWriter::marking();
  StateWriter writer(segment, game, world.tick(), public_coding(key, &names));
  bool any = write_far_messages(segment, writer, game, region, known);
  const size_t far_messages_end = segment.size_bits();
  any |= write_corrections(segment, writer, game, region, known);
  const size_t corrections_end = segment.size_bits();

  std::vector<Birth> births;
  std::vector<const EntityCopy*> entered;
  for (const BorderCrossing* crossing : arrivals) {
    if ((crossing->witness & ~known) == 0) continue;
    const EntityCopy& entity = crossing->entity;
    const bool may_be_new = crossing->witness == beyond_clients && key.contains(entity.head().at);
    if (const auto name = may_be_new ? names.as_newborn(entity.head().id) : std::nullopt) {
      births.push_back({*name, &entity});
    } else {
      entered.push_back(&entity);
    }
  }
  if (!any && births.empty() && entered.empty()) return {};
  write_births(segment, writer, game, names, births);
  if (segment.flag_about(contexts::any_arrivals, !entered.empty())) {
    segment.about(contexts::arrivals);
    writer.entities(entered);
  }
  const SegmentBits parts = {far_messages_end, corrections_end - far_messages_end,
                             segment.size_bits() - corrections_end};
  out = std::move(segment);
  return parts;
}

Segment read_segment(BitReader& in, const Simulation& replica, const RegionKey& key, const Segments& earlier) {
  const Game& game = replica.game();
  const ShortIds names(replica, replica.tick() + 1, key, 0);
  StateReader reader(in, game, replica.tick() + 1, public_coding(key, &names));
  Segment segment;
  segment.far_messages = read_far_messages(in, reader, replica, key, earlier);
  segment.corrections = read_corrections(in, reader, game, replica.regions().find(key));
  segment.arrivals = read_births(in, reader, game, names, key);
  if (in.flag_about(contexts::any_arrivals)) {
    in.about(contexts::arrivals);
    std::ranges::move(reader.entities(key), std::back_inserter(segment.arrivals));
  }
  return segment;
}

}  // namespace myriad::protocol
