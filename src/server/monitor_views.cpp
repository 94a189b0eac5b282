#include "server/monitor_views.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "import/text.h"
#include "server/gateway.h"
#include "server/logging.h"
#include "sim/referee.h"

namespace myriad::monitor {
namespace {

// Births, settings, records and ground are left to `myriad admin` and the rules, which check them.
std::vector<const Type*> sendable_messages(const Game& game) {
  std::vector<const Type*> types;
  for (const Body& body : game.bodies) {
    const bool published = body.type == game.settings || body.type == &type_of<GroundEdit>() ||
                           body.type == &type_of<GroundLaid>() ||
                           (game.record_service && body.type == game.services[*game.record_service].type);
    if (!body.kind && !published) types.push_back(body.type);
  }
  return types;
}

std::vector<const Type*> command_types(const Game& game) {
  std::vector<const Type*> types;
  types.reserve(game.commands.size());
  for (const CommandType& command : game.commands) types.push_back(command.type);
  return types;
}

bool is_stepped_service(const Game& game, Id id) {
  return is_service(id) && service_of(id) < game.services.size() && !game.is_shared(id);
}

Player player_in(const Json& request) {
  const uint64_t number = raw(id_in(request, "player"));
  if (number == 0 || number > last_player) throw Refusal(fmt::format("player: expected 1 to {}", last_player));
  return static_cast<Player>(number);
}

Json row_of(const Survey& survey, Found found) {
  const Look look = survey.look(found);
  return {{"id", json_of(found.head->id)},
          {"kind", look.kind},
          {"owner", std::to_string(found.head->owner)},
          {"activity", look.activity},
          {"idle", found.head->idle}};
}

Json row_of(const Game& game, Id service) {
  return {{"id", json_of(service)},
          {"kind", game.services[service_of(service)].type->name},
          {"owner", std::to_string(player_of(service))},
          {"activity", "service"}};
}

RegionKey region_in(const Json& request) {
  const auto is_coordinate = [](const Json& part) {
    return part.is_number_integer() && part >= INT32_MIN && part <= INT32_MAX;
  };
  const Json& place = request["region"];
  if (!place.is_array() || place.size() != 3 || !std::ranges::all_of(place, is_coordinate))
    throw Refusal("region: expected [x, y, z]");
  return {.z = place[2].get<int32_t>(), .y = place[1].get<int32_t>(), .x = place[0].get<int32_t>()};
}

// Fields travel as JSON text in both directions, since a page's numbers cannot hold 64 bits.
Json texts_of(const Type& type, const void* state) {
  Json fields = json_of(type, state);
  for (Json& field : fields) field = json_text(field);
  return fields;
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

}  // namespace

std::string text_in(const Json& request, const char* key) {
  if (!request.is_object()) throw Refusal("a request must be a JSON object");
  if (!request.contains(key)) return "";
  if (!request[key].is_string()) throw Refusal(fmt::format("{}: expected text", key));
  return request[key].get<std::string>();
}

Id id_in(const Json& request, const char* key) {
  const std::string text = text_in(request, key);
  if (const auto number = number_in<uint64_t>(text)) return Id{*number};
  throw Refusal(fmt::format("{}: found {}, expected digits", key, excerpt(text)));
}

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

Json map_of(std::span<const RegionLoad> regions, size_t most) {
  Json shown = Json::array();
  std::map<uint32_t, std::array<uint64_t, 3>> sums;
  for (const auto& [key, entities, load, worker, player] : regions) {
    if (shown.size() < most) {
      shown.push_back({{"at", {key.x, key.y, key.z}},
                       {"entities", entities},
                       {"load", load},
                       {"worker", worker},
                       {"player", std::to_string(player)}});
    }
    auto& sum = sums[worker];
    sum = {sum[0] + 1, sum[1] + entities, sum[2] + load};
  }
  Json workers = Json::array();
  for (const auto& [worker, sum] : sums)
    workers.push_back({{"worker", worker}, {"regions", sum[0]}, {"entities", sum[1]}, {"load", sum[2]}});
  return {{"regions", std::move(shown)}, {"workers", std::move(workers)}};
}

Json players(Gateway& gateway, std::string_view filter) {
  const Survey survey(gateway.world());
  const std::string wanted = lower_case(filter);
  const auto number = number_in<Player>(filter);
  Json rows = Json::array();
  size_t matching = 0;
  for (const bool connected : {true, false}) {
    for (const auto& [player, account] : gateway.roster().accounts()) {
      if (gateway.is_present(player) != connected) continue;
      if (number ? *number != player : !wanted.empty() && lower_case(account.name).find(wanted) == std::string::npos)
        continue;
      if (++matching > most_rows) continue;
      uint64_t owned = 0;
      for (const Region* region : survey.regions_held_by(player)) {
        for (const OwnerCount& count : region->owners) owned += count.owner == player ? count.count : 0;
      }
      rows.push_back({{"player", std::to_string(player)},
                      {"name", account.name},
                      {"addresses", gateway.addresses_of(player)},
                      {"muted", account.muted},
                      {"banned", account.banned},
                      {"entities", owned}});
    }
  }
  return {{"players", std::move(rows)}, {"total", matching}};
}

Json entities(const World& world, const Json& request) {
  const Survey survey(world);
  const Player player = request.contains("region") ? 0 : player_in(request);
  Json rows = Json::array();
  for (size_t service = 0; player != 0 && service < world.game().services.size(); ++service) {
    const Id id = service_id(service, player);
    if (world.backstage().services.contains(id)) rows.push_back(row_of(world.game(), id));
  }
  size_t total = rows.size();
  for (const Region* region :
       player != 0 ? survey.regions_held_by(player) : std::vector{survey.region(region_in(request))}) {
    if (region == nullptr) continue;
    Survey::each_in(*region, [&](Found found) {
      if ((player == 0 || found.head->owner == player) && ++total <= most_rows) rows.push_back(row_of(survey, found));
    });
  }
  return {{"entities", std::move(rows)}, {"total", total}};
}

Json inspection(const World& world, const MessageTrace& trace) {
  const Survey survey(world);
  const Id id = trace.subject();
  Json entity;
  if (const Found found = survey.find(id); found.head != nullptr) {
    entity = row_of(survey, found);
    entity["state"] = texts_of(*world.game().kinds[found.kind].type, state_of(*found.head));
    if (found.head->held()) {
      entity["in"] = json_of(survey.holder_of(id));
    } else if (!world.game().kinds[found.kind].has_body) {
      entity["at"] = json_of(found.head->at);
    }
  } else if (const auto service = world.backstage().services.find(id); service != world.backstage().services.end()) {
    entity = row_of(world.game(), id);
    entity["state"] = texts_of(*world.game().services[service_of(id)].type, service->second.get());
  }
  Json lines = Json::array();
  for (const MessageTrace::Line& line : trace.lines()) {
    lines.push_back({{"tick", line.lands},
                     {"from", json_of(line.sender)},
                     {"to", json_of(line.to)},
                     {"recipients", line.recipients},
                     {"far", line.far},
                     {"message", line.body.type().name},
                     {"fields", fmt::format("{:.1000}", json_text(json_of(line.body.type(), line.body.data())))}});
  }
  return {{"entity", std::move(entity)}, {"trace", std::move(lines)}};
}

Json send(Gateway& gateway, const std::string& user, const Json& request) {
  if (!gateway.has_world()) throw Refusal("this server has matches, but no world");
  const Survey survey(gateway.world());
  const Game& game = gateway.world().game();
  std::vector<Input> inputs;
  std::string action;
  if (request.contains("command")) {
    const Value command = body_in(request, "command", command_types(game));
    const Player player = player_in(request);
    Result<std::vector<Input>> checked = check_command(survey, player, command);
    if (!checked) throw Refusal(checked.error());
    inputs = std::move(*checked);
    action = fmt::format("commanded {} as player {}", command.type().name, player);
  } else {
    Input& input = inputs.emplace_back();
    input.body = body_in(request, "message", sendable_messages(game));
    const Id to = id_in(request, "to");
    if (survey.find(to).head == nullptr && !is_stepped_service(game, to))
      throw Refusal(fmt::format("to: there is no entity or service {}", raw(to)));
    input.to = {to};
    action = fmt::format("sent {} to {}", input.body.type().name, raw(to));
  }
  log_event(LogLevel::info, "admin", {{"user", user}, {"action", action}});
  gateway.roster().audit(user + " " + action + ", from the monitor");
  return {{"action", action}, {"tick", gateway.sequencer().submit(std::move(inputs))}};
}

}  // namespace myriad::monitor
