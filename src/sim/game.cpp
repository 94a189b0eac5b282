#include "sim/game.h"

#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "schema/json.h"

namespace myriad {
namespace {

template <class Entry>
size_t position_of(const std::vector<Entry>& table, const Type& type) {
  for (size_t number = 0; number < table.size(); ++number) {
    if (table[number].type == &type) return number;
  }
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

void Game::add_message(const Type& type) {
  const Type& returned = type_of<Undeliverable>();
  if (type.reliable && std::ranges::count(bodies, &returned, &Body::type) == 0) bodies.push_back({&returned, {}});
  bodies.push_back({&type, {}});
}

void Game::put_beside(Head& head, const Head& other) {
  auto& body = *static_cast<RigidBody*>(state_of(head));
  const RigidBody& model = body_of(other);
  body.at = model.at;
  body.velocity = model.velocity;
  body.frame = model.frame;
}

size_t Game::body_number(const Type& type) const { return position_of(bodies, type); }

size_t Game::command_number(const Type& type) const { return position_of(commands, type); }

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
