#include "server/relay/remote_rooms.h"

#include <ranges>

#include "protocol/session/chat.h"
#include "protocol/session/frames.h"
#include "server/match/room_codes.h"

namespace myriad {
namespace {

constexpr const char* room_out_of_reach = "the room's server is out of reach";

template <class... Requests>
bool is_any_of(const Value& body) {
  return (... || (body.as<Requests>() != nullptr));
}

// The others concern the account, the connection or the lobby, or take the session out of its room.
bool is_for_the_room(const Game& game, const Value& body) {
  using namespace protocol;
  if (const auto* say = body.as<Say>()) return say->to != ChatAudience::player;
  return game.find_command(body.type()) != nullptr ||
         is_any_of<SetRoom, TakeSeat, AllowWatching, WatchSeat, StartMatch, Pause, MatchProgress, DesyncDump,
                   LookAround, Resend, Viewports, Camera, Ack>(body);
}

template <class State>
std::vector<net::Connection> connections_in(const std::map<net::Connection, State>& states) {
  const auto keys = std::views::keys(states);
  return {keys.begin(), keys.end()};
}

}  // namespace

RemoteRooms::RemoteRooms(const SessionContext& context, RequestRouter& router, const RoomDirectory& directory)
    : context_(context), router_(router), directory_(directory), started_at_(context.clock.now()) {
  context.sessions.on_end([this](const Session& session) {
    auto pending = joins_.extract(session.connection);
    if (pending && pending.mapped().channel) close_channel(*pending.mapped().channel, false);
  });
}

void RemoteRooms::join(Session& session, uint64_t request, const protocol::JoinRoom& room, Answer answer) {
  const std::string code = normal_room_code(room.code);
  if (session.host == this && members_.at(session.connection).code == code)
    return context_.outbox.reply_with_outcome(session, request, {});
  session.awaits_room = true;
  const RelayedJoin join = {{code, room.watch}, request,          session.player,         session.client,
                            session.json,       session.streamed, session.remote.address, session.remote.exempt};
  joins_.emplace(session.connection, PendingJoin{join, std::move(answer), context_.clock.now()});
  advance(session);
}

void RemoteRooms::advance(Session& session) {
  PendingJoin& pending = joins_.at(session.connection);
  const std::string code = pending.join.room.code;
  const GatewayId gateway = directory_.gateway_of(code);
  if (pending.channel) {
    if (pending.channel->keep_alive() && pending.channel->peer() == gateway) return;
    close_channel(*pending.channel, false);
    pending.channel.reset();
  }
  const Clock::Time now = context_.clock.now();
  const bool is_known = directory_.remembers(code);
  // After a cluster's restart, the other gateways may be a little later than this one.
  const bool has_searched = now - pending.began_at > longest_search && now - started_at_ > longest_wait_for_gateway;
  if (is_known && now - pending.began_at > longest_wait_for_gateway) {
    finish_join(session, temporary_refusal(room_out_of_reach));
  } else if (!is_known && has_searched) {
    finish_join(session, no_such_room(code));
  } else if (gateway != 0) {
    pending.channel.emplace(outgoing_, context_.clock, gateway, ++last_channel_);
    by_channel_[last_channel_] = session.connection;
    pending.channel->send({.kind = RelayMessage::Kind::join, .join = pending.join});
  }
}

void RemoteRooms::finish_join(Session& session, const MaybeRefused& refused) {
  PendingJoin pending = std::move(joins_.extract(session.connection).mapped());
  if (!refused) {
    session.leave_host(true);
    session.host = this;
    members_.emplace(session.connection, Member{pending.join.room.code, *pending.channel});
  } else if (pending.channel) {
    by_channel_.erase(pending.channel->number());
  }
  session.awaits_room = false;
  pending.answer(session, refused);
  router_.route_held(session);
}

void RemoteRooms::receive(GatewayId from, RelayMessage message) {
  const auto connection = by_channel_.find(message.channel);
  if (connection == by_channel_.end()) return;
  Session& session = *context_.sessions.find(connection->second);
  const auto member = members_.find(session.connection);
  const bool from_its_room = member != members_.end() && member->second.channel.number() == message.channel;
  RelayChannel& channel = from_its_room ? member->second.channel : *joins_.at(session.connection).channel;
  if (channel.peer() != from) return;
  if (!channel.accept(message)) {
    context_.outbox.close(session, room_out_of_reach);
  } else if (from_its_room) {
    receive_from_room(session, std::move(message));
  } else {
    receive_answer(session, message);
  }
}

void RemoteRooms::receive_answer(Session& session, const RelayMessage& message) {
  if (message.kind == RelayMessage::Kind::joined) {
    finish_join(session, {});
  } else if (message.kind == RelayMessage::Kind::refused) {
    finish_join(session, permanent_refusal(message.data));
  } else if (message.kind == RelayMessage::Kind::refused_temporarily) {
    finish_join(session, temporary_refusal(message.data));
  }
}

void RemoteRooms::receive_from_room(Session& session, RelayMessage message) {
  if (message.kind == RelayMessage::Kind::frame) {
    context_.outbox.send({session.connection, session.json, std::move(message.data)});
  } else if (message.kind == RelayMessage::Kind::answered) {
    members_.at(session.connection).unanswered.erase(message.request);
  } else if (message.kind == RelayMessage::Kind::left) {
    session.leave_host(true);
  } else if (message.kind == RelayMessage::Kind::close) {
    context_.outbox.close(session, message.data);
  }
}

void RemoteRooms::poll() {
  // An answer releases held requests, which may start or end other joins.
  for (const net::Connection connection : connections_in(joins_)) {
    if (joins_.contains(connection)) advance(*context_.sessions.find(connection));
  }
  for (const net::Connection connection : connections_in(members_)) {
    if (!members_.at(connection).channel.keep_alive())
      context_.outbox.close(*context_.sessions.find(connection), room_out_of_reach);
  }
}

bool RemoteRooms::forward(Session& session, const protocol::Request& request) {
  if (!is_for_the_room(context_.game, request.body)) return false;
  if (request.id != 0 && !request.body.type().frequent) members_.at(session.connection).unanswered.insert(request.id);
  send(session, {RelayMessage::Kind::request, protocol::request_frame(&context_.game, request)});
  return true;
}

void RemoteRooms::send(const Session& session, RelayMessage message) {
  members_.at(session.connection).channel.send(std::move(message));
}

void RemoteRooms::leave(const Session& session, bool permanently) {
  Member member = std::move(members_.extract(session.connection).mapped());
  close_channel(member.channel, permanently);
  if (!permanently) return;
  // Left waiting, a command would be sent again after the next welcome, and be applied to the world.
  for (const uint64_t request : member.unanswered) {
    const protocol::Reply reply = {request, Value::of(permanent_refusal("you left the room before it answered"))};
    context_.outbox.send_uncounted(session, reply);
  }
}

void RemoteRooms::close_channel(RelayChannel& channel, bool permanently) {
  channel.send({permanently ? RelayMessage::Kind::leave : RelayMessage::Kind::disconnect});
  by_channel_.erase(channel.number());
}

}  // namespace myriad
