#include "cluster/cargo.h"

#include "import/refusal.h"
#include "sim/save.h"

namespace myriad::cluster {

void CargoWriter::add_region(const Region& region) {
  bits.flag(true);
  put(bits, region.key);
  StateWriter(bits, game_, tick_, coding_in(game_, region.key)).region(&region);
}

void CargoWriter::add_entities(const RegionKey& key, std::span<const Parcel> entities) {
  std::vector<const Parcel*> parcels;
  parcels.reserve(entities.size());
  for (const Parcel& entity : entities) parcels.push_back(&entity);
  bits.flag(true);
  put(bits, key);
  StateWriter(bits, game_, tick_, coding_in(game_, key)).entities(parcels);
}

void CargoWriter::add_strip(const Region& region, std::span<const Parcel> entities) {
  add_entities(region.key, entities);
  if (entities.empty()) return;
  const Point anchor = coding_in(game_, region.key).anchor;
  write_point(bits, region.bounds.low, anchor);
  write_point(bits, region.bounds.high, anchor);
}

void CargoWriter::add_service(Id id, const void* state) {
  bits.flag(true);
  put(bits, raw(id));
  const Type& type = *game_.services[service_of(id)].type;
  Coding coding;
  if (bits.flag(state != nullptr)) write_value(bits, type, state, type.blank, coding);
}

void CargoWriter::add_traveller(const Traveller& traveller) {
  const Parcel& parcel = traveller.parcel;
  bits.flag(true);
  bits.number(parcel.kind());
  bits.number(traveller.witness, 9);
  if (bits.flag(traveller.holder != Id::none)) put(bits, traveller.holder);
  StateWriter(bits, game_, tick_, {})
      .entity(parcel.kind(), parcel.head(), parcel.notes, blank_entity(game_, parcel.kind()).head());
}

void CargoWriter::add_notice(const Notice& notice) {
  bits.flag(true);
  put(bits, notice.player);
  StateWriter(bits, game_, tick_, {}).body(notice.body);
}

void CargoWriter::letters(std::span<const Letter> letters) {
  bits.number(letters.size());
  StateWriter writer(bits, game_, tick_, {});
  for (const Letter& letter : letters) writer.letter(letter);
}

void CargoWriter::verdicts(const Verdicts& verdicts) {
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
  letters(verdicts.letters);
  for (const Notice& notice : verdicts.notices) add_notice(notice);
  end();
  bits.flag(verdicts.atlas.has_value());
  if (verdicts.atlas) write_record(bits, *verdicts.atlas);
}

void CargoReader::regions(const std::function<void(const RegionKey&, std::vector<Parcel>)>& take) {
  while (bits.flag()) {
    const auto key = get<RegionKey>(bits);
    take(key, StateReader(bits, game_, tick_, coding_in(game_, key)).entities(key));
  }
}

void CargoReader::regions(World& into) {
  regions([&](const RegionKey& key, std::vector<Parcel> entities) { into.put_region(key, std::move(entities)); });
}

void CargoReader::strips(World& into) {
  regions([&](const RegionKey& key, std::vector<Parcel> entities) {
    const Point anchor = coding_in(game_, key).anchor;
    const Bounds bounds = entities.empty() ? Bounds() : Bounds{read_point(bits, anchor), read_point(bits, anchor)};
    if (!entities.empty() || into.regions().find(key) != nullptr) into.put_strip(key, std::move(entities), bounds);
  });
}

std::vector<Id> CargoReader::services(World& into) {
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

void CargoReader::travellers(std::vector<Traveller>& into) {
  while (bits.flag()) {
    const auto kind = static_cast<size_t>(bits.number_up_to(game_.kinds.size() - 1));
    const auto witness = static_cast<RegionMask>(bits.number(9));
    const Id holder = bits.flag() ? get<Id>(bits) : Id::none;
    into.push_back(
        {StateReader(bits, game_, tick_, {}).entity(kind, blank_entity(game_, kind).head()), witness, holder});
  }
}

void CargoReader::notices(std::vector<Notice>& into) {
  while (bits.flag()) into.push_back({get<Player>(bits), StateReader(bits, game_, tick_, {}).body()});
}

void CargoReader::letters(std::vector<Letter>& into) {
  StateReader reader(bits, game_, tick_, {});
  for (size_t count = bits.count(); count > 0 && bits.ok(); --count) into.push_back(reader.letter());
}

Verdicts CargoReader::verdicts(Landmarks& landmarks) {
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
  letters(verdicts.letters);
  notices(verdicts.notices);
  if (bits.flag()) verdicts.atlas = read_record<Atlas>(bits);
  return verdicts;
}

std::unique_ptr<World> without_regions(const World& world, Luggage luggage) {
  const Game& game = world.game();
  const Terrain untouched(world.terrain().spec());
  auto copy =
      std::make_unique<World>(game, world.charter(), luggage.commons ? world.terrain() : untouched, world.tick());
  World::Backstage backstage;
  if (luggage.commons) backstage.letters = world.backstage().letters;
  for (const auto& [id, state] : world.backstage().services) {
    if (game.is_shared(id) ? luggage.commons : luggage.services)
      backstage.services[id] = game.services[service_of(id)].type->copy(state.get());
  }
  copy->restore(std::move(backstage), luggage.services ? world.deaths() : 0);
  return copy;
}

std::unique_ptr<World> world_from(const Game& game, std::string_view save, MigrationReport* report) {
  const Game* const only = &game;
  auto world = load_world({&only, 1}, save, report);
  if (!world) throw Refusal("the cluster's world: " + world.error());
  return std::move(*world);
}

}  // namespace myriad::cluster
