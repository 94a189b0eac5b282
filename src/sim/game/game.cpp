#include "myriad/game.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "schema/json.h"
#include "sim/places/places.h"

namespace myriad {
namespace {

template <class Entry>
const Entry* entry_of(const std::vector<Entry>& table, const Type& type) {
  const auto found = std::ranges::find(table, &type, &Entry::type);
  return found != table.end() ? &*found : nullptr;
}

template <class Entry>
size_t position_of(const std::vector<Entry>& table, const Type& type) {
  if (const Entry* entry = entry_of(table, type)) return static_cast<size_t>(entry - table.data());
  (void)std::fprintf(stderr, "\"%s\" is used, but was never added to the game\n", std::string(type.name).c_str());
  std::abort();
}

template <class Entry>
Json described(const std::vector<Entry>& table) {
  Json types = Json::array();
  for (const Entry& entry : table) types.push_back(json_of_type(*entry.type));
  return types;
}

}  // namespace

void detail::GameTables::register_message(const Type& type, const ValueChecks* checks) {
  const Type& returned = type_of<Undeliverable>();
  if (type.reliable && find_body(returned) == nullptr) bodies.push_back({&returned, {}, checks_of<Undeliverable>()});
  bodies.push_back({&type, {}, checks});
}

const MessageType* detail::GameTables::find_body(const Type& type) const { return entry_of(bodies, type); }

const CommandType* detail::GameTables::find_command(const Type& type) const { return entry_of(commands, type); }

size_t detail::GameTables::body_number(const Type& type) const { return position_of(bodies, type); }

size_t detail::GameTables::command_number(const Type& type) const { return position_of(commands, type); }

void Game::add_places() {
  atlas_service = services.size();
  services.push_back({&type_of<Atlas>()});
  add_messages<Transfer, Moved, Barred, OpenMap, CloseMap, MapOpened, MapClosed, Vacated, GroundLaid>();
}

std::string Game::description() const {
  return json_text({{"name", name},
                    {"version", version},
                    {"settings", json_of_type(*settings)},
                    {"kinds", described(kinds)},
                    {"bodies", described(bodies)},
                    {"services", described(services)},
                    {"commands", described(commands)}});
}

}  // namespace myriad
