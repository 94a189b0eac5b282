#include "protocol/session/json_frames.h"

#include <nlohmann/json.hpp>

#include "protocol/attributes.h"
#include "protocol/jobs/messages.h"
#include "protocol/session/udp_pass.h"
#include "protocol/space/messages.h"
#include "schema/json.h"

namespace myriad::protocol {
namespace {

Json heading(std::string_view type, uint64_t reply_to) {
  Json json = {{"type", type}};
  if (reply_to != 0) json["reply_to"] = reply_to;
  return json;
}

void add_attributes(Json& entity, const AttributeSource& source, bool is_owner) {
  using namespace attribute;
  for_each_attribute(
      [&]<class Info>(Info info, const auto& value) {
        if (Info::in_json == InJson::never || (Info::shown_to == ShownTo::owner_only && !is_owner)) return;
        if (Info::in_json == InJson::unless_zero && value == std::remove_cvref_t<decltype(value)>()) return;
        if constexpr (Info::template is<Details>) {
          for (size_t nth = 0; nth < source.detail_names.size(); ++nth)
            entity[std::string(source.detail_names[nth])] = value[nth];
        } else if constexpr (Info::template is<PlayerId>) {
          entity[std::string(info.name)] = std::to_string(value);
        } else {
          entity[std::string(info.name)] = value;
        }
      },
      source);
}

// In millimetres, millimetres a second and millionths.
void add_motion(Json& entity, const RigidBody& body, const Game& game) {
  const auto triple = [](const Long3& v, int64_t factor, int shift) {
    return Json::array(
        {multiply_shift(v.x, factor, shift), multiply_shift(v.y, factor, shift), multiply_shift(v.z, factor, shift)});
  };
  entity["at"] = triple(body.at, 1000, metre_shift);
  entity["velocity"] = triple(body.velocity, 1000 * game.ticks_per_second, metre_shift + velocity_shift);
  entity["nose"] = triple(forward(body.facing), 1'000'000, unit_shift);
  entity["radius"] = multiply_shift(body.radius, 1000, metre_shift);
}

}  // namespace

ParsedRequest read_json_request(const Game* game, std::string_view frame) {
  Result<Json> parsed = parse_json(frame);
  if (!parsed) return {{}, parsed.error()};
  Json& json = *parsed;
  if (!json.is_object()) return {{}, "a message must be a JSON object"};
  Request request;
  if (json.contains("id")) {
    if (!json["id"].is_number_unsigned()) return {{}, "id: expected a whole number, 1 or more"};
    request.id = json["id"].get<uint64_t>();
  }
  const std::string name = json.contains("type") && json["type"].is_string() ? json["type"].get<std::string>() : "";
  json.erase("id");
  json.erase("type");

  std::string known;
  for (const Type* type : request_types(game)) {
    if (type->name == name) {
      Result<Value> body = record_from_json(*type, json);
      if (body) request.body = *body;
      return {request, body.error()};
    }
    const bool binary_only = type == &type_of<Resend>() || type == &type_of<MatchProgress>() ||
                             type == &type_of<DesyncDump>() || type == &type_of<Viewports>() ||
                             type == &type_of<Camera>() || type == &type_of<Ack>() || type == &type_of<AskUdpPass>() ||
                             type == &type_of<SetHelping>() || type == &type_of<JobAnswer>();
    if (!binary_only) known += (known.empty() ? "" : ", ") + std::string(type->name);
  }
  return {request, "type: found \"" + name.substr(0, 40) + "\", expected one of " + known};
}

std::string json_reply(const Reply& reply) {
  Json json = heading(reply.body.type().name, reply.reply_to);
  json.update(json_of(reply.body.type(), reply.body.data()));
  if (reply.body.as<Refused>() != nullptr) {
    for (const char* flag : {"stale", "retry", "expired"}) {
      if (!json[flag].get<bool>()) json.erase(flag);
    }
  }
  return json_text(json);
}

std::string json_record(const Value& record) { return json_text(json_of(record.type(), record.data())); }

std::string json_seen(const Survey& survey, Player player, uint64_t reply_to) {
  Json entities = Json::array();
  std::vector<Found> seen = survey.seen_by(player);
  std::ranges::copy(survey.held_by(player), std::back_inserter(seen));
  for (const Found found : seen) {
    Json entity = {{"id", json_of(found.head->id)}};
    if (found.head->held()) {
      entity["in"] = json_of(survey.holder_of(found.head->id));
    } else if (survey.world().game().kinds[found.kind].has_body) {
      add_motion(entity, body_of(*found.head), survey.world().game());
    } else {
      entity["at"] = json_of(found.head->at);
      if (const Chart* chart = survey.atlas().at(found.head->at)) entity["map"] = json_of(chart->keeper);
    }
    add_attributes(entity, {*found.head, survey.look(found)}, found.head->owner == player);
    entities.push_back(std::move(entity));
  }
  Json json = heading("seen", reply_to);
  json["tick"] = survey.world().tick();
  json["entities"] = std::move(entities);
  return json_text(json);
}

}  // namespace myriad::protocol
