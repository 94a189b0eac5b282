// Chat, blocking and names.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "server/accounts/names.h"
#include "server/gateway/gateway.h"

namespace myriad {
namespace {

// Zero for a number that no player can have.
Player player_named_by(Id id) { return raw(id) <= last_player ? static_cast<Player>(raw(id)) : 0; }

}  // namespace

bool Gateway::serve_chat(Session& session, const protocol::Request& request) {
  if (const auto* speech = request.body.as<protocol::Say>()) {
    const Objection refused = say(session, *speech);
    reply(session, request.id, refused ? Value::of(*refused) : Value::of(protocol::Done{}));
    return true;
  }
  const auto* change = request.body.as<protocol::Block>();
  const auto* asked = request.body.as<protocol::AskNames>();
  if (change == nullptr && asked == nullptr) return false;
  if (!session.moves.take(clock_.now())) {
    refuse(session, request.id, fmt::format("too many lobby requests: the limit is {} a second", moves_per_second),
           true);
  } else if (change != nullptr) {
    reply(session, request.id, block(session.player, *change));
  } else {
    protocol::Names names;
    for (const Id id : asked->players) names.players.push_back({id, registry_.title_of(player_named_by(id))});
    reply(session, request.id, Value::of(std::move(names)));
  }
  return true;
}

std::vector<net::Connection> Gateway::audience_for(const Session& speaker, const protocol::Say& speech) const {
  const bool only_allies = speech.to == protocol::ChatAudience::allies;
  std::vector<net::Connection> audience;
  if (speech.to == protocol::ChatAudience::player) {
    audience = connections_of(player_named_by(speech.player));
    if (speech.player != Id{speaker.player}) audience.push_back(speaker.connection);
  } else if (const Room* room = lobby_.room_of(speaker.connection)) {
    audience = room->audience(speaker.player, only_allies);
  } else {
    audience = audience_outside_rooms(speaker.player, only_allies, speaker.in_world);
  }
  return audience;
}

std::vector<net::Connection> Gateway::audience_outside_rooms(Player speaker, bool only_allies, bool in_world) const {
  std::vector<net::Connection> audience;
  if (only_allies) {
    for (const Player ally : Survey(world()).sharing_sight_with(speaker))
      std::ranges::copy(connections_of(ally), std::back_inserter(audience));
  } else {
    for (const auto& [connection, session] : sessions_) {
      if (session.in_world == in_world && lobby_.room_of(connection) == nullptr) audience.push_back(connection);
    }
  }
  return audience;
}

void Gateway::tell_audience(const std::vector<net::Connection>& audience, const protocol::Chat& chat) {
  const Value line = Value::of(chat);
  for (const net::Connection connection : audience) {
    Session* hearer = find(connection);
    if (hearer == nullptr || hearer->stage != Session::Stage::playing) continue;
    if (!std::ranges::binary_search(registry_.find(hearer->player)->blocked, player_named_by(chat.from)))
      reply(*hearer, 0, line);
  }
}

void Gateway::hear_chat(const protocol::Chat& chat) {
  tell_audience(
      chat.to == protocol::ChatAudience::player
          ? connections_of(player_named_by(chat.player))
          : audience_outside_rooms(player_named_by(chat.from), chat.to == protocol::ChatAudience::allies, true),
      chat);
}

Objection Gateway::say(const Session& session, const protocol::Say& speech) {
  if (registry_.find(session.player)->muted) return objection("the operator has muted you");
  if (trimmed(speech.text).empty() || !is_plain_line(speech.text))
    return objection("text: it must be one line of printable UTF-8, and not blank");
  if ((speech.to == protocol::ChatAudience::player) != (speech.player != Id::none))
    return objection(R"(player: it goes with "to": "player", and only with that)");
  const Player hearer = player_named_by(speech.player);
  if (speech.player != Id::none && !is_connected_anywhere(hearer))
    return objection(fmt::format("player {} is not connected", raw(speech.player)));
  const bool to_a_crowd =
      speech.to == protocol::ChatAudience::everyone && lobby_.room_of(session.connection) == nullptr;
  if (Objection refused = chat_limits_.take(session.visitor(), to_a_crowd, clock_.now())) return refused;
  const protocol::Chat chat = {speech, Id{session.player}, registry_.title_of(session.player)};
  tell_audience(audience_for(session, speech), chat);
  if (siblings_ != nullptr && (session.in_world || hearer != 0)) siblings_->relay(chat);
  return {};
}

Value Gateway::block(Player player, const protocol::Block& request) {
  Account account = *registry_.find(player);
  std::vector<Player>& blocked = account.blocked;
  std::erase_if(blocked, [&](Player other) { return Id{other} == request.player || registry_.find(other) == nullptr; });
  if (request.player != Id::none && request.blocked) {
    const Player other = player_named_by(request.player);
    if (other == player) return Value::of(objection("you cannot block yourself"));
    if (registry_.find(other) == nullptr)
      return Value::of(objection(fmt::format("there is no player {}", raw(request.player))));
    if (blocked.size() >= protocol::most_named_players)
      return Value::of(objection(fmt::format("too many are blocked: the limit is {}", protocol::most_named_players)));
    blocked.insert(std::ranges::lower_bound(blocked, other), other);
  }
  protocol::Blocks answer;
  for (const Player other : blocked) answer.players.push_back({Id{other}, registry_.title_of(other)});
  if (blocked != registry_.find(player)->blocked) registry_.update(std::move(account));
  return Value::of(std::move(answer));
}

}  // namespace myriad
