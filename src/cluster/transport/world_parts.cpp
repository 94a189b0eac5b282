#include "cluster/transport/world_parts.h"

#include "base/refusal.h"
#include "sim/save/save.h"

namespace myriad::cluster {

void WorldPartWriter::add_region(const Region& region) {
  bits.flag(true);
  put(bits, region.key);
  StateWriter(bits, game_, tick_, coding_in(game_, region.key)).region(&region);
}

void WorldPartWriter::add_entities(const RegionKey& key, std::span<const EntityCopy> entities) {
  std::vector<const EntityCopy*> entity_copies;
  entity_copies.reserve(entities.size());
  for (const EntityCopy& entity : entities) entity_copies.push_back(&entity);
  bits.flag(true);
  put(bits, key);
  StateWriter(bits, game_, tick_, coding_in(game_, key)).entities(entity_copies);
}

void WorldPartWriter::add_strip(const Region& region, std::span<const EntityCopy> entities) {
  add_entities(region.key, entities);
  if (entities.empty()) return;
  const Point anchor = coding_in(game_, region.key).anchor;
  write_point(bits, region.bounds.low, anchor);
  write_point(bits, region.bounds.high, anchor);
}

void WorldPartWriter::add_service(Id id, const void* state) {
  bits.flag(true);
  put(bits, raw(id));
  const Type& type = *game_.services[service_of(id)].type;
  Coding coding;
  if (bits.flag(state != nullptr)) write_value(bits, type, state, type.blank, coding);
}

void WorldPartWriter::add_crossing(const BorderCrossing& crossing) {
  const EntityCopy& entity_copy = crossing.entity_copy;
  bits.flag(true);
  bits.number(entity_copy.kind());
  bits.number(crossing.witness, 9);
  if (bits.flag(crossing.holder != Id::none)) put(bits, crossing.holder);
  StateWriter(bits, game_, tick_, {})
      .entity(entity_copy.kind(), entity_copy.head(), entity_copy.near_messages,
              blank_entity(game_, entity_copy.kind()).head());
}

void WorldPartWriter::add_notice(const Notice& notice) {
  bits.flag(true);
  put(bits, notice.player);
  StateWriter(bits, game_, tick_, {}).body(notice.body);
}

void WorldPartWriter::far_messages(std::span<const FarMessage> far_messages) {
  bits.number(far_messages.size());
  StateWriter writer(bits, game_, tick_, {});
  for (const FarMessage& far_message : far_messages) writer.far_message(far_message);
}

void WorldPartWriter::verdicts(const Verdicts& verdicts) {
  bits.number(verdicts.relocations.size());
  for (const Relocation& move : verdicts.relocations) {
    put(bits, move.what);
    put(bits, move.holder);
    write_point(bits, move.at, {});
    put(bits, move.owner);
    // Only a body is put beside another.
    if (bits.flag(move.beside != nullptr && game_.space) && move.beside != nullptr)
      write_record(bits, body_of(*move.beside));
  }
  far_messages(verdicts.far_messages);
  for (const Notice& notice : verdicts.notices) add_notice(notice);
  end();
  bits.flag(verdicts.atlas.has_value());
  if (verdicts.atlas) write_record(bits, *verdicts.atlas);
}

void WorldPartReader::regions(const std::function<void(const RegionKey&, std::vector<EntityCopy>)>& take) {
  while (bits.flag()) {
    const auto key = get<RegionKey>(bits);
    take(key, StateReader(bits, game_, tick_, coding_in(game_, key)).entities(key));
  }
}

void WorldPartReader::regions(World& into) {
  regions([&](const RegionKey& key, std::vector<EntityCopy> entities) { into.put_region(key, std::move(entities)); });
}

void WorldPartReader::strips(World& into) {
  regions([&](const RegionKey& key, std::vector<EntityCopy> entities) {
    const Point anchor = coding_in(game_, key).anchor;
    const Bounds bounds = entities.empty() ? Bounds() : Bounds{read_point(bits, anchor), read_point(bits, anchor)};
    if (!entities.empty() || into.regions().find(key) != nullptr) into.put_strip(key, std::move(entities), bounds);
  });
}

std::vector<Id> WorldPartReader::services(World& into) {
  std::vector<Id> ids;
  while (bits.flag()) {
    const Id id{get<uint64_t>(bits)};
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
    const Id holder = bits.flag() ? get<Id>(bits) : Id::none;
    into.push_back(
        {StateReader(bits, game_, tick_, {}).entity(kind, blank_entity(game_, kind).head()), witness, holder});
  }
}

void WorldPartReader::notices(std::vector<Notice>& into) {
  while (bits.flag()) into.push_back({get<Player>(bits), StateReader(bits, game_, tick_, {}).body()});
}

void WorldPartReader::far_messages(std::vector<FarMessage>& into) {
  StateReader reader(bits, game_, tick_, {});
  for (size_t count = bits.count(); count > 0 && bits.ok(); --count) into.push_back(reader.far_message());
}

Verdicts WorldPartReader::verdicts(Landmarks& landmarks) {
  Verdicts verdicts;
  landmarks.clear();
  for (size_t count = bits.count(); count > 0 && bits.ok(); --count) {
    Relocation move = {get<Id>(bits), get<Id>(bits), read_point(bits, {}), get<Player>(bits)};
    if (bits.flag()) {
      landmarks.push_back(std::make_unique<Entity<RigidBody>>(Head(), read_record<RigidBody>(bits)));
      move.beside = landmarks.back().get();
    }
    verdicts.relocations.push_back(move);
  }
  far_messages(verdicts.far_messages);
  notices(verdicts.notices);
  if (bits.flag()) verdicts.atlas = read_record<Atlas>(bits);
  return verdicts;
}

std::unique_ptr<World> without_regions(const World& world, CopiedParts copied) {
  const Game& game = world.game();
  const Terrain untouched(world.terrain().spec());
  auto copy =
      std::make_unique<World>(game, world.charter(), copied.commons ? world.terrain() : untouched, world.tick());
  World::Backstage backstage;
  if (copied.commons) backstage.far_messages = world.backstage().far_messages;
  for (const auto& [id, state] : world.backstage().services) {
    if (game.is_shared(id) ? copied.commons : copied.services)
      backstage.services[id] = game.services[service_of(id)].type->copy(state.get());
  }
  copy->restore(std::move(backstage), copied.services ? world.deaths() : 0);
  return copy;
}

std::unique_ptr<World> world_from(const Game& game, std::string_view save, MigrationReport* report) {
  const Game* const only = &game;
  auto world = load_world({&only, 1}, save, report);
  if (!world) throw Refusal("the cluster's world: " + world.error());
  return std::move(*world);
}

}  // namespace myriad::cluster
