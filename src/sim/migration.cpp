#include "sim/migration.h"

#include <algorithm>
#include <array>

#include "sim/state_codec.h"

namespace myriad {
namespace {

template <class Entry>
std::vector<const Type*> types_in(const std::vector<Entry>& table) {
  std::vector<const Type*> types;
  types.reserve(table.size());
  for (const Entry& entry : table) types.push_back(entry.type);
  return types;
}

// A name that is used again is told apart by how often it has been.
void add_title(std::vector<std::string>& titles, const std::string& title) {
  std::string unique = title;
  for (int count = 2; std::ranges::count(titles, unique) != 0; ++count) unique = title + " #" + std::to_string(count);
  titles.push_back(unique);
}

std::vector<std::string> body_titles(const Game& game) {
  std::vector<std::string> titles;
  for (const Body& body : game.bodies) {
    const std::string name(body.type->name);
    add_title(titles, body.type == game.settings ? "settings" : (body.kind ? "kind " : "message ") + name);
  }
  return titles;
}

std::vector<std::string> service_titles(const Game& game) {
  std::vector<std::string> titles;
  for (const Service& service : game.services) add_title(titles, "service " + std::string(service.type->name));
  return titles;
}

bool same_shape(const Type& a, const Type& b) {
  return a.name == b.name && std::ranges::equal(a.fields, b.fields, {}, &Field::name, &Field::name);
}

}  // namespace

Result<std::unique_ptr<Migration>> Migration::plan(std::string_view description, const Game& game) {
  std::unique_ptr<Migration> migration(new Migration(game));
  migration->needed_ = description != game.description();
  if (!migration->needed_) return migration;
  if (auto error = migration->rebuild(description)) return *error;
  const Game& old = migration->old_;
  migration->match(types_in(old.bodies), body_titles(old), types_in(game.bodies), body_titles(game),
                   migration->bodies_);
  migration->match(types_in(old.services), service_titles(old), types_in(game.services), service_titles(game),
                   migration->services_);
  return migration;
}

std::optional<Error> Migration::rebuild(std::string_view description) {
  static constexpr size_t most_bodies = 1024;
  static constexpr std::array<StoredTypes::Section, 4> sections = {
      {{"bodies"}, {"settings"}, {"kinds", true}, {"services"}}};
  const auto read = types_.read(description, sections);
  if (!read) return Error{read.error()};
  const auto& [bodies, settings, kinds, services] = std::tie((*read)[0], (*read)[1], (*read)[2], (*read)[3]);
  if (settings.size() != 1 || services.size() > most_services || bodies.size() > most_bodies) {
    return Error{"its description is not that of a game"};
  }
  old_.bodies.clear();
  old_.space = game_.space;
  for (const Type* type : bodies) {
    // Kinds are among the bodies, in their order.
    if (const size_t kind = old_.kinds.size(); kind < kinds.size() && same_shape(*type, *kinds[kind])) {
      kind_bodies_.push_back(old_.bodies.size());
      old_.kinds.push_back({.type = kinds[kind], .stride = uint32_t{sizeof(Head)} + kinds[kind]->size});
      old_.bodies.push_back({.type = kinds[kind], .kind = kind});
      continue;
    }
    if (old_.settings == nullptr && same_shape(*type, *settings[0])) old_.settings = type;
    old_.bodies.push_back({.type = type});
  }
  for (const Type* type : services) old_.services.push_back({.type = type});
  if (old_.settings == nullptr || old_.kinds.size() != kinds.size()) {
    return Error{"its description lacks the settings or a kind"};
  }
  return std::nullopt;
}

void Migration::match(const std::vector<const Type*>& before, const std::vector<std::string>& titles_before,
                      const std::vector<const Type*>& now, const std::vector<std::string>& titles_now,
                      std::vector<Heir>& heirs) {
  for (size_t number = 0; number < before.size(); ++number) {
    Heir& heir = heirs.emplace_back();
    heir.title = titles_before[number];
    const auto found = std::ranges::find(titles_now, heir.title);
    if (found == titles_now.end()) continue;
    heir.number = static_cast<size_t>(found - titles_now.begin());
    heir.conversion.emplace(*before[number], *now[*heir.number], heir.title);
  }
  for (const std::string& title : titles_now) {
    if (std::ranges::count(titles_before, title) == 0) additions_.push_back(title + ": added");
  }
}

// A service's id holds its place in the game's table.
Id Migration::renamed(Id id) const {
  if (!is_service(id) || service_of(id) >= services_.size()) return id;
  const std::optional<size_t> number = services_[service_of(id)].number;
  return number ? service_id(*number, player_of(id)) : Id::none;
}

std::shared_ptr<void> Migration::carry(Heir& heir, const Type& type, const void* value) {
  std::shared_ptr<void> result = type.copy(type.blank);
  heir.conversion->carry(value, result.get(), rename_);
  return result;
}

bool Migration::carry(Envelope& envelope) {
  Heir& heir = bodies_[old_.body_number(envelope.body.type())];
  if (!heir.number) {
    ++heir.dropped;
    return false;
  }
  const Type& type = *game_.bodies[*heir.number].type;
  envelope.body = Value(type, carry(heir, type, envelope.body.data()));
  envelope.sender = renamed(envelope.sender);
  return true;
}

Charter Migration::carry(Charter charter) {
  if (!needed_) return charter;
  Heir& heir = bodies_[old_.body_number(*old_.settings)];
  charter.settings = Value(*game_.settings, carry(heir, *game_.settings, charter.settings.data()));
  return charter;
}

std::vector<Parcel> Migration::carry(std::vector<Parcel> entities) {
  if (!needed_) return entities;
  std::vector<Parcel> carried;
  for (Parcel& old : entities) {
    Heir& heir = bodies_[kind_bodies_[old.kind()]];
    if (!heir.number) {
      ++heir.dropped;
      continue;
    }
    Parcel& entity = carried.emplace_back(blank_entity(game_, *game_.bodies[*heir.number].kind));
    entity.head() = old.head();
    heir.conversion->carry(state_of(old.head()), state_of(entity.head()), rename_);
    for (Note& note : old.notes) {
      if (carry(note)) entity.notes.push_back(std::move(note));
    }
  }
  return carried;
}

World::Backstage Migration::carry(World::Backstage backstage) {
  if (!needed_) return backstage;
  World::Backstage carried;
  for (const auto& [id, state] : backstage.services) {
    Heir& heir = services_[service_of(id)];
    heir.dropped += heir.number ? 0 : 1;
    if (heir.number) carried.services[renamed(id)] = carry(heir, *game_.services[*heir.number].type, state.get());
  }
  for (auto& [due, letters] : backstage.letters) {
    for (Letter& letter : letters) {
      for (Id& to : letter.to) to = renamed(to);
      std::erase(letter.to, Id::none);
      if (carry(letter)) carried.letters[due].push_back(std::move(letter));
    }
  }
  return carried;
}

std::vector<std::string> Migration::report() const {
  std::vector<std::string> lines = additions_;
  for (const std::vector<Heir>* heirs : {&bodies_, &services_}) {
    for (const Heir& heir : *heirs) {
      if (heir.conversion) {
        heir.conversion->report(lines);
      } else {
        lines.push_back(heir.title + ": removed (dropped: " + std::to_string(heir.dropped) + ")");
      }
    }
  }
  return lines;
}

}  // namespace myriad
