#include "sim/partition/part_codec.h"

namespace myriad {
namespace {

constexpr int id_number_order = 7;

Player read_player_number(BitReader& in) { return static_cast<Player>(in.number(id_number_order)); }

}  // namespace

void WorldPartWriter::add_region(const RegionState& region) {
  bits.flag(true);
  write_region_key(bits, region.key, {});
  StateWriter(bits, game_, tick_, coding_in(game_, region.key)).region(&region);
}

void WorldPartWriter::add_entities(const RegionKey& key, std::span<const EntityCopy> entities) {
  std::vector<const EntityCopy*> entity_copies;
  entity_copies.reserve(entities.size());
  for (const EntityCopy& entity : entities) entity_copies.push_back(&entity);
  bits.flag(true);
  write_region_key(bits, key, {});
  StateWriter(bits, game_, tick_, coding_in(game_, key)).entities(entity_copies);
}

void WorldPartWriter::add_border_copy(const RegionState& region, std::span<const EntityCopy> entities) {
  add_entities(region.key, entities);
  if (entities.empty()) return;
  const Point anchor = coding_in(game_, region.key).anchor;
  write_point(bits, region.bounds.low, anchor);
  write_point(bits, region.bounds.high, anchor);
}

void WorldPartWriter::add_service(Id id, const void* state) {
  bits.flag(true);
  bits.number(raw(id), id_number_order);
  const Type& type = *game_.services[service_of(id)].type;
  Coding coding;
  if (bits.flag(state != nullptr)) write_value(bits, type, state, type.blank, coding);
}

void WorldPartWriter::add_crossing(const BorderCrossing& crossing) {
  const EntityCopy& entity = crossing.entity;
  bits.flag(true);
  bits.number(entity.kind());
  bits.number(crossing.witness, 9);
  if (bits.flag(crossing.holder != Id::none)) bits.bits(raw(crossing.holder), 64);
  StateWriter(bits, game_, tick_, {})
      .entity(entity.kind(), entity.head(), entity.near_messages, blank_entity(game_, entity.kind()).head());
}

void WorldPartWriter::add_notice(const Notice& notice) {
  bits.flag(true);
  bits.number(notice.player, id_number_order);
  StateWriter(bits, game_, tick_, {}).body(notice.body);
}

void WorldPartWriter::far_messages(std::span<const FarMessage> far_messages) {
  bits.number(far_messages.size());
  StateWriter writer(bits, game_, tick_, {});
  for (const FarMessage& far_message : far_messages) writer.far_message(far_message);
}

void WorldPartWriter::arbitration(const Arbitration& decided) {
  bits.number(decided.relocations.size());
  for (const Relocation& move : decided.relocations) {
    bits.bits(raw(move.what), 64);
    bits.bits(raw(move.holder), 64);
    write_point(bits, move.at, {});
    bits.number(move.owner, id_number_order);
    // Only a body is put beside another.
    if (bits.flag(move.beside != nullptr && game_.space) && move.beside != nullptr)
      write_record(bits, body_of(*move.beside));
  }
  far_messages(decided.far_messages);
  for (const Notice& notice : decided.notices) add_notice(notice);
  end();
  bits.flag(decided.atlas.has_value());
  if (decided.atlas) write_record(bits, *decided.atlas);
}

void WorldPartWriter::query(const RemoteQuery& asked) {
  const auto list = [&](const auto& items, auto write) {
    for (const auto& item : items) {
      bits.flag(true);
      write(item);
    }
    end();
  };
  list(asked.regions, [&](const RegionKey& key) { write_region_key(bits, key, {}); });
  list(asked.entities, [&](Id id) { bits.bits(raw(id), 64); });
  list(asked.holdings, [&](Player player) { bits.number(player, id_number_order); });
  list(asked.services, [&](Id id) { bits.number(raw(id), id_number_order); });
  bits.flag(asked.every_region);
  bits.flag(asked.only_entities);
}

void WorldPartReader::regions(const std::function<void(const RegionKey&, std::vector<EntityCopy>)>& take) {
  while (bits.flag()) {
    const RegionKey key = read_region_key(bits, {}, true);
    take(key, StateReader(bits, game_, tick_, coding_in(game_, key)).entities(key));
  }
}

void WorldPartReader::regions(Simulation& into) {
  regions([&](const RegionKey& key, std::vector<EntityCopy> entities) { into.put_region(key, std::move(entities)); });
}

void WorldPartReader::border_copies(Simulation& into) {
  regions([&](const RegionKey& key, std::vector<EntityCopy> entities) {
    const Point anchor = coding_in(game_, key).anchor;
    const Bounds bounds = entities.empty() ? Bounds() : Bounds{read_point(bits, anchor), read_point(bits, anchor)};
    if (!entities.empty() || into.regions().find(key) != nullptr)
      into.put_border_copy(key, std::move(entities), bounds);
  });
}

std::vector<Id> WorldPartReader::services(Simulation& into) {
  std::vector<Id> ids;
  while (bits.flag()) {
    const Id id{bits.number(id_number_order)};
    if (!is_service(id) || service_of(id) >= game_.services.size()) {
      bits.fail("a service is of no known type");
      break;
    }
    const Type& type = *game_.services[service_of(id)].type;
    std::shared_ptr<void> state = bits.flag() ? type.copy(type.blank) : nullptr;
    Coding coding;
    if (state) read_value(bits, type, state.get(), coding);
    into.put_service(id, std::move(state));
    ids.push_back(id);
  }
  return ids;
}

void WorldPartReader::crossings(std::vector<BorderCrossing>& into) {
  while (bits.flag()) {
    const auto kind = static_cast<size_t>(bits.number_up_to(game_.kinds.size() - 1));
    const auto witness = static_cast<RegionMask>(bits.number(9));
    const Id holder = bits.flag() ? Id{bits.bits(64)} : Id::none;
    into.push_back(
        {StateReader(bits, game_, tick_, {}).entity(kind, blank_entity(game_, kind).head()), witness, holder});
  }
}

void WorldPartReader::notices(std::vector<Notice>& into) {
  while (bits.flag()) into.push_back({read_player_number(bits), StateReader(bits, game_, tick_, {}).body()});
}

void WorldPartReader::far_messages(std::vector<FarMessage>& into) {
  StateReader reader(bits, game_, tick_, {});
  for (size_t count = bits.count(); count > 0 && bits.ok(); --count) into.push_back(reader.far_message());
}

Arbitration WorldPartReader::arbitration() {
  Arbitration decided;
  for (size_t count = bits.count(); count > 0 && bits.ok(); --count) {
    Relocation move = {Id{bits.bits(64)}, Id{bits.bits(64)}, read_point(bits, {}), read_player_number(bits)};
    if (bits.flag()) {
      decided.bodies.push_back(std::make_unique<Entity<RigidBody>>(Head(), read_record<RigidBody>(bits)));
      move.beside = decided.bodies.back().get();
    }
    decided.relocations.push_back(move);
  }
  far_messages(decided.far_messages);
  notices(decided.notices);
  if (bits.flag()) decided.atlas = read_record<Atlas>(bits);
  return decided;
}

RemoteQuery WorldPartReader::query() {
  RemoteQuery asked;
  while (bits.flag()) asked.regions.push_back(read_region_key(bits, {}, true));
  while (bits.flag()) asked.entities.push_back(Id{bits.bits(64)});
  while (bits.flag()) asked.holdings.push_back(read_player_number(bits));
  while (bits.flag()) asked.services.push_back(Id{bits.number(id_number_order)});
  asked.every_region = bits.flag();
  asked.only_entities = bits.flag();
  return asked;
}

}  // namespace myriad
