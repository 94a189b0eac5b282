#include "server/monitor/playground.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/logging.h"
#include "base/text.h"
#include "server/gateway/gateway.h"
#include "server/monitor/views.h"
#include "sim/game/command_checks.h"
#include "sim/query/region_lookup.h"

namespace myriad::monitor {
namespace {

// Births, settings, records and ground are left to `myriad admin` and the rules, and its own events to the engine.
std::vector<const Type*> sendable_messages(const Game& game) {
  std::vector<const Type*> types;
  for (const MessageType& body : game.bodies) {
    const bool published = body.type == game.settings || body.type == &type_of<GroundEdit>() ||
                           (game.record_service && body.type == game.services[*game.record_service].type);
    if (!body.kind && !published && body.type->senders != 0) types.push_back(body.type);
  }
  return types;
}

std::vector<const Type*> command_types(const Game& game) {
  std::vector<const Type*> types;
  types.reserve(game.commands.size());
  for (const CommandType& command : game.commands) types.push_back(command.type);
  return types;
}

Value body_in(const Json& request, const char* key, const std::vector<const Type*>& types) {
  const std::string name = text_in(request, key);
  const auto type = std::ranges::find(types, name, &Type::name);
  if (type == types.end()) throw Refusal(fmt::format("{}: there is none called {}", key, excerpt(name)));
  const Result<Json> fields = parse_json(text_in(request, "fields"));
  if (!fields) throw Refusal("fields: " + fields.error());
  if (!fields->is_object()) throw Refusal("fields: expected an object");
  const Result<Value> body = record_from_json(**type, *fields);
  if (!body) throw Refusal(body.error());
  return *body;
}

// A service is made by its first message, so mail to one that is not there would make up a player.
bool can_be_sent_to(const Simulation& world, Id id) {
  if (!is_service(id)) return Survey(world).find(id).head != nullptr;
  return world.globals().services.contains(id) && !world.game().is_shared(id);
}

bool is_player(Gateway& gateway, Player player) {
  const Simulation& world = gateway.world();
  if (gateway.registry().find(player) != nullptr || gateway.registry().is_seat(player)) return true;
  for (size_t service = 0; service < world.game().services.size(); ++service) {
    if (world.globals().services.contains(service_id(service, player))) return true;
  }
  return !regions_held_by(Survey(world), player).empty();
}

// Rules answer to the ids in a message and go to its points, and trust that another rule chose them.
void check_references(const Simulation& world, const Type& type, const void* value, const std::string& path) {
  if (type.form == Form::id) {
    const Id id = *static_cast<const Id*>(value);
    if (id != Id::none && !can_be_sent_to(world, id))
      throw Refusal(fmt::format("{}: there is no entity or service {}", path, raw(id)));
  } else if (type.form == Form::position && !world.game().space) {
    if (!world.terrain().contains(*static_cast<const Point*>(value))) throw Refusal(path + ": it is off the map");
  } else if (type.form == Form::list) {
    for (size_t nth = 0; nth < type.count(value); ++nth)
      check_references(world, *type.element, type.item(value, nth), fmt::format("{}[{}]", path, nth));
  }
  for (const Field& field : type.fields)
    check_references(world, field.type, field.in(value), (path.empty() ? "" : path + ".") + std::string(field.name));
}

Input checked_message(Gateway& gateway, const Json& request) {
  const Simulation& world = gateway.world();
  const Value body = body_in(request, "message", sendable_messages(world.game()));
  const Id to = id_in(request, "to");
  if (!can_be_sent_to(world, to)) throw Refusal(fmt::format("to: there is no entity or service {}", raw(to)));
  if (is_service(to) && body.as<Removal>() != nullptr)
    throw Refusal("to: a removal would wipe that service; `myriad admin delete` removes a player whole");
  check_references(world, body.type(), body.data(), "");
  const auto exists = [&](Player player) { return is_player(gateway, player); };
  const std::string refusal =
      world.game().body(body).checks->refusal_of(body.data(), {world.charter().settings.data(), Id::none, exists});
  if (!refusal.empty()) throw Refusal(refusal);
  return {{Id::none, 0, body, {}, 0}, {to}};
}

}  // namespace

Json catalogue(const Game& game) {
  const auto blanks = [](const std::vector<const Type*>& types) {
    Json all = Json::object();
    for (const Type* type : types) all[std::string(type->name)] = json_of(*type, type->blank);
    return all;
  };
  return {{"game", game.name},
          {"ticks_per_second", game.ticks_per_second},
          {"commands", blanks(command_types(game))},
          {"messages", blanks(sendable_messages(game))}};
}

Json send(Gateway& gateway, const std::string& user, const Json& request) {
  if (!gateway.has_world()) throw Refusal("this server has matches, but no world");
  std::vector<Input> inputs;
  std::string action;
  if (request.contains("command")) {
    const Value command = body_in(request, "command", command_types(gateway.world().game()));
    const Player player = player_in(request);
    if (!is_player(gateway, player)) throw Refusal(fmt::format("player: there is no player {}", player));
    Result<std::vector<Input>> checked = check_command(Survey(gateway.world()), player, command);
    if (!checked) throw Refusal(checked.error());
    inputs = std::move(*checked);
    action = fmt::format("commanded {} as player {}", command.type().name, player);
  } else {
    const Input& input = inputs.emplace_back(checked_message(gateway, request));
    action = fmt::format("sent {} to {}", input.body.type().name, raw(input.to.front()));
  }
  log_event(LogLevel::info, "admin", {{"user", user}, {"action", action}});
  gateway.registry().audit(user + " " + action + ", from the monitor");
  return {{"action", action}, {"tick", gateway.sequencer().submit(std::move(inputs))}};
}

}  // namespace myriad::monitor
