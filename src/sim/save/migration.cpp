#include "sim/save/migration.h"

#include <algorithm>
#include <array>

#include "sim/save/state_codec.h"

namespace myriad {
namespace {

std::string title_of(const Game& game, const MessageType& body, std::string_view name) {
  return body.type == game.settings ? "settings" : (body.kind ? "kind " : "message ") + std::string(name);
}

std::string title_of(const Game& /*game*/, const Service& /*service*/, std::string_view name) {
  return "service " + std::string(name);
}

// A name that is used again is told apart by how often it has been.
template <class Entry>
std::vector<std::string> titles_in(const Game& game, const std::vector<Entry>& table) {
  std::vector<std::string> titles;
  for (const Entry& entry : table) {
    const std::string title = title_of(game, entry, entry.type->name);
    std::string unique = title;
    for (int count = 2; std::ranges::count(titles, unique) != 0; ++count) unique = title + " #" + std::to_string(count);
    titles.push_back(unique);
  }
  return titles;
}

// Such a conversion would run again on values that it had already converted.
template <class Entry>
std::optional<Error> misdated_converter(const Game& game, const std::vector<Entry>& table) {
  for (const Entry& entry : table) {
    if (const uint16_t version = latest_converter(*entry.type); version > game.version) {
      return Error{title_of(game, entry, entry.type->name) + " has a conversion for version " +
                   std::to_string(version) + ", but Game::version is " + std::to_string(game.version) + "; raise it"};
    }
  }
  return std::nullopt;
}

bool same_shape(const Type& a, const Type& b) {
  return a.name == b.name && std::ranges::equal(a.fields, b.fields, {}, &Field::name, &Field::name);
}

}  // namespace

template <class Entry>
void Migration::match(std::vector<Entry> detail::GameTables::* table, std::vector<Mapping>& mappings) {
  const std::vector<Entry>& now = game_.*table;
  const std::vector<std::string> before = titles_in(old_, old_.*table);
  std::vector<std::vector<std::string>> names;
  for (size_t number = 0; const std::string& title : titles_in(game_, now)) {
    const Entry& entry = now[number++];
    names.push_back({title});
    for (const std::string_view former : entry.type->former_names)
      names.back().push_back(title_of(game_, entry, former));
  }
  for (const std::string& title : before) mappings.push_back({title});
  const std::vector<std::optional<size_t>> places = match_names(before, names);
  for (size_t number = 0; number < now.size(); ++number) {
    const std::string& title = names[number].front();
    if (!places[number]) {
      notes_.push_back(title + ": added");
      continue;
    }
    Mapping& mapping = mappings[*places[number]];
    if (mapping.title != title) notes_.push_back(title + ": renamed from " + mapping.title);
    mapping.number = number;
    mapping.conversion.emplace(*(old_.*table)[*places[number]].type, *now[number].type, title, types_.version());
  }
}

Result<std::unique_ptr<Migration>> Migration::plan(std::string_view description, const Game& game) {
  if (auto error = misdated_converter(game, game.bodies)) return *error;
  if (auto error = misdated_converter(game, game.services)) return *error;
  std::unique_ptr<Migration> migration(new Migration(game));
  migration->needed_ = description != game.description();
  if (!migration->needed_) return migration;
  if (auto error = migration->rebuild(description)) return *error;
  if (const uint16_t version = migration->types_.version(); version > game.version) {
    return Error{"it was written by version " + std::to_string(version) + " of " + std::string(game.name) +
                 ", but this build has version " + std::to_string(game.version) +
                 "; use the newer build, or restore a backup from before the upgrade"};
  }
  migration->match(&Game::bodies, migration->bodies_);
  migration->match(&Game::services, migration->services_);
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

// A service's id holds its place in the game's table.
Id Migration::renamed(Id id) const {
  if (!is_service(id) || service_of(id) >= services_.size()) return id;
  const std::optional<size_t> number = services_[service_of(id)].number;
  return number ? service_id(*number, player_of(id)) : Id::none;
}

std::shared_ptr<void> Migration::carry(Mapping& mapping, const Type& type, const void* value) {
  std::shared_ptr<void> result = type.copy(type.blank);
  mapping.conversion->carry(value, result.get(), rename_);
  return result;
}

bool Migration::carry(PendingMessage& envelope) {
  Mapping& mapping = bodies_[old_.body_number(envelope.body.type())];
  if (!mapping.number) {
    ++mapping.dropped;
    return false;
  }
  const Type& type = *game_.bodies[*mapping.number].type;
  envelope.body = Value(type, carry(mapping, type, envelope.body.data()));
  envelope.sender = renamed(envelope.sender);
  return true;
}

Charter Migration::carry(Charter charter) {
  if (!needed_) return charter;
  Mapping& mapping = bodies_[old_.body_number(*old_.settings)];
  charter.settings = Value(*game_.settings, carry(mapping, *game_.settings, charter.settings.data()));
  return charter;
}

std::vector<EntityCopy> Migration::carry(std::vector<EntityCopy> entities) {
  if (!needed_) return entities;
  std::vector<EntityCopy> carried;
  for (EntityCopy& old : entities) {
    Mapping& mapping = bodies_[kind_bodies_[old.kind()]];
    if (!mapping.number) {
      ++mapping.dropped;
      continue;
    }
    EntityCopy& entity = carried.emplace_back(blank_entity(game_, *game_.bodies[*mapping.number].kind));
    entity.head() = old.head();
    mapping.conversion->carry(state_of(old.head()), state_of(entity.head()), rename_);
    for (NearMessage& near_message : old.near_messages) {
      if (carry(near_message)) entity.near_messages.push_back(std::move(near_message));
    }
  }
  return carried;
}

Simulation::GlobalState Migration::carry(Simulation::GlobalState globals) {
  if (!needed_) return globals;
  Simulation::GlobalState carried;
  for (const auto& [id, state] : globals.services) {
    Mapping& mapping = services_[service_of(id)];
    if (mapping.number) {
      carried.services[renamed(id)] = carry(mapping, *game_.services[*mapping.number].type, state.get());
    } else if (const Type& type = *old_.services[service_of(id)].type; !same_value(type, state.get(), type.blank)) {
      ++mapping.dropped;
    }
  }
  for (auto& [due, far_messages] : globals.far_messages) {
    if (std::vector<FarMessage> kept = carry(std::move(far_messages)); !kept.empty())
      carried.far_messages[due] = std::move(kept);
  }
  return carried;
}

std::vector<FarMessage> Migration::carry(std::vector<FarMessage> far_messages) {
  if (!needed_) return far_messages;
  std::vector<FarMessage> carried;
  for (FarMessage& far_message : far_messages) {
    for (Id& to : far_message.to) {
      if (to != Id::none && renamed(to) == Id::none) ++services_[service_of(to)].dropped;
      to = renamed(to);
    }
    std::erase(far_message.to, Id::none);
    if (carry(far_message)) carried.push_back(std::move(far_message));
  }
  return carried;
}

MigrationReport Migration::report() const {
  MigrationReport report;
  for (const std::string& near_message : notes_) report.add({near_message});
  for (const std::vector<Mapping>* mappings : {&bodies_, &services_}) {
    for (const Mapping& mapping : *mappings) {
      if (mapping.conversion) {
        mapping.conversion->report(report);
      } else {
        report.add({mapping.title + ": removed", mapping.dropped});
      }
    }
  }
  return report;
}

}  // namespace myriad
