#include "client/replica/lockstep/desync.h"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "client/replica/lockstep/replay_player.h"
#include "schema/json.h"
#include "sim/save/save.h"

namespace myriad {
namespace {

// Everything that the hash covers, in one shape, so that one comparison serves for all of it.
struct Subject {
  std::string kind;
  Json fields;
};
// By rank in the report, then id.
using Subjects = std::map<std::pair<int, Id>, Subject>;

Json json_of_message(const PendingMessage& message, Json to) {
  return {{"sender", json_of(message.sender)},
          {"to", std::move(to)},
          {"due", message.due},
          {"at", json_of(message.at)},
          {"owner", message.owner},
          {std::string(message.body.type().name), json_of(message.body.type(), message.body.data())}};
}

Subjects subjects_of(const Simulation& world) {
  const Game& game = world.game();
  Subjects subjects;
  for (const RegionState* region : world.regions().all()) {
    for (const EntityCopy& entity : region->entity_copies()) {
      const Type& type = *game.kinds[entity.kind()].type;
      Json fields = json_of(type, state_of(entity.head()));
      fields["head"] = json_of(type_of<Head>(), &entity.head());
      fields["holder"] = json_of(region->key.place);
      Json& sent = fields["messages"] = Json::array();
      for (const NearMessage& near_message : entity.near_messages)
        sent.push_back(json_of_message(near_message, json_of(near_message.to)));
      subjects[{0, entity.head().id}] = {std::string(type.name), std::move(fields)};
    }
  }
  for (const auto& [id, state] : world.globals().services) {
    const Type& type = *game.services[service_of(id)].type;
    subjects[{1, id}] = {std::string(type.name), json_of(type, state.get())};
  }
  subjects[{2, Id::none}] = {"settings", json_of(*game.settings, world.charter().settings.data())};
  Json& far_messages = (subjects[{3, Id::none}] = {"letters", Json::array()}).fields;
  for (const auto& due : world.globals().far_messages) {
    for (const FarMessage& far_message : due.second) {
      Json to = Json::array();
      for (const Id id : far_message.to) to.push_back(json_of(id));
      far_messages.push_back(json_of_message(far_message, std::move(to)));
    }
  }
  return subjects;
}

// Descends to the first leaf that differs.
void locate(const Json& server, const Json& client, Difference& difference) {
  if (server.is_object() && client.is_object()) {
    for (const auto& [key, value] : server.items()) {
      if (client.contains(key) && client[key] == value) continue;
      difference.field += (difference.field.empty() ? "" : ".") + key;
      return locate(value, client.value(key, Json()), difference);
    }
  } else if (server.is_array() && client.is_array() && server.size() == client.size()) {
    for (size_t nth = 0; nth < server.size(); ++nth) {
      if (server[nth] == client[nth]) continue;
      difference.field += "[" + std::to_string(nth) + "]";
      return locate(server[nth], client[nth], difference);
    }
  }
  difference.server = json_text(server);
  difference.client = json_text(client);
}

void compare_ground(const Terrain& server, const Terrain& client, std::vector<Difference>& found) {
  std::set<ChunkKey> keys;
  for (const Terrain* terrain : {&server, &client}) {
    for (const ChunkKey key : terrain->stored_keys()) keys.insert(key);
  }
  for (const ChunkKey key : keys) {
    for (int32_t index = 0; index < chunk_tiles * chunk_tiles; ++index) {
      const int32_t x = index % chunk_tiles;
      const int32_t y = index / chunk_tiles;
      const auto tile_in = [&](const Terrain& terrain) {
        const Chunk& chunk = terrain.chunk(key);
        return std::pair(chunk.at(x, y).bits, (chunk.built[static_cast<size_t>(y)] >> x & 1U) != 0);
      };
      if (tile_in(server) == tile_in(client)) continue;
      const auto shown = [&](const Terrain& terrain) {
        return json_text({{"tile", tile_in(terrain).first}, {"built", tile_in(terrain).second}});
      };
      found.push_back({Id::none, "ground",
                       std::to_string(key.x * chunk_tiles + x) + "," + std::to_string(key.y * chunk_tiles + y),
                       shown(server), shown(client)});
      break;
    }
  }
}

}  // namespace

std::vector<Difference> differences_between(const Simulation& server, const Simulation& client) {
  Subjects ours = subjects_of(server);
  Subjects theirs = subjects_of(client);
  for (const auto& [key, subject] : theirs) ours.try_emplace(key, Subject{subject.kind, Json()});
  std::vector<Difference> found;
  for (const auto& [key, subject] : ours) {
    const Json& other = theirs[key].fields;
    if (subject.fields != other)
      locate(subject.fields, other, found.emplace_back(Difference{key.second, subject.kind}));
  }
  compare_ground(server.terrain(), client.terrain(), found);
  return found;
}

Result<std::vector<Difference>> differences_in(std::span<const Game* const> games, const protocol::Recording& report) {
  if (!report.divergence) return Error{"it is a replay, not a desync report"};
  if (report.divergence->save.empty()) return Error{"the client's world was too large to send"};
  auto server = ReplayPlayer::open(games, report);
  if (!server) return Error{server.error()};
  if (!(*server)->has_same_rules()) return Error{"it was made under other rules; open it with the build that made it"};
  if (!(*server)->verify()) return Error{"the server's own side does not play back: " + (*server)->fault()};
  const std::array game = {&(*server)->world().game()};
  const auto client = load_world(game, report.divergence->save);
  if (!client) return Error{"the client's world: " + client.error()};
  if ((*client)->tick() != report.header.last_tick) return Error{"the client's world is of another tick"};
  return differences_between((*server)->world(), **client);
}

}  // namespace myriad
