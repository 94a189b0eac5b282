#include "server/monitor/views.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "server/gateway/gateway.h"
#include "sim/query/region_lookup.h"

namespace myriad::monitor {
namespace {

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

Player player_in(const Json& request) {
  const uint64_t number = raw(id_in(request, "player"));
  if (number == 0 || number > last_player) throw Refusal(fmt::format("player: expected 1 to {}", last_player));
  return static_cast<Player>(number);
}

bool fetch_subject(Gateway& gateway, const Json& request) {
  OtherGateways* others = gateway.other_gateways();
  if (others == nullptr) return true;
  const std::string type = text_in(request, "type");
  if (type == "inspect") return others->fetch_entity(id_in(request, "entity"));
  if (type == "entities" && request.contains("region")) return others->fetch_region(region_in(request));
  if (type == "send" && !request.contains("command")) return others->fetch_entity(id_in(request, "to"));
  return (type != "entities" && type != "send") || others->fetch_player(player_in(request));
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
    for (const auto& [player, account] : gateway.registry().accounts()) {
      if (gateway.is_connected_anywhere(player) != connected) continue;
      if (number ? *number != player : !wanted.empty() && lower_case(account.name).find(wanted) == std::string::npos)
        continue;
      if (++matching > most_rows) continue;
      uint64_t owned = 0;
      for (const RegionState* region : regions_held_by(survey, player)) {
        for (const OwnerCount& count : region->owners) owned += count.owner == player ? count.count : 0;
      }
      rows.push_back({{"player", std::to_string(player)},
                      {"name", account.name},
                      {"online", connected},
                      {"addresses", gateway.sessions().addresses_of(player)},
                      {"muted", account.muted},
                      {"banned", account.banned},
                      {"entities", owned}});
    }
  }
  return {{"players", std::move(rows)}, {"total", matching}};
}

Json entities(const Simulation& world, const Json& request) {
  const Survey survey(world);
  const Player player = request.contains("region") ? 0 : player_in(request);
  Json rows = Json::array();
  for (size_t service = 0; player != 0 && service < world.game().services.size(); ++service) {
    const Id id = service_id(service, player);
    if (world.globals().services.contains(id)) rows.push_back(row_of(world.game(), id));
  }
  size_t total = rows.size();
  for (const RegionState* region :
       player != 0 ? regions_held_by(survey, player) : std::vector{region_at(survey, region_in(request))}) {
    if (region == nullptr) continue;
    Survey::each_in(*region, [&](Found found) {
      if ((player == 0 || found.head->owner == player) && ++total <= most_rows) rows.push_back(row_of(survey, found));
    });
  }
  return {{"entities", std::move(rows)}, {"total", total}};
}

Json inspection(const Simulation& world, const MessageTrace& trace) {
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
  } else if (const auto service = world.globals().services.find(id); service != world.globals().services.end()) {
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

}  // namespace myriad::monitor
