#include "server/relay/relayed_sessions.h"

#include <vector>

#include "protocol/session/frames.h"

namespace myriad {

RelayedSessions::RelayedSessions(const SessionContext& context, RequestRouter& router, AccountRegistry& registry,
                                 Lobby& lobby)
    : context_(context), router_(router), registry_(registry), lobby_(lobby) {
  context.outbox.set_relay(*this);
}

void RelayedSessions::receive(GatewayId from, const RelayMessage& message) {
  const auto known = by_channel_.find({from, message.channel});
  if (known == by_channel_.end()) {
    RelayChannel channel(outgoing_, context_.clock, from, message.channel);
    if (message.join && channel.accept(message)) admit(channel, *message.join);
  } else if (!channels_.at(known->second).accept(message)) {
    close(known->second, "a message between the servers was lost");
  } else if (Session* session = context_.sessions.find(known->second)) {
    handle(*session, message);
  }
}

void RelayedSessions::admit(RelayChannel channel, const RelayedJoin& join) {
  const net::Connection connection = next_connection_++;
  const Session newcomer = {.connection = connection,
                            .json = join.json,
                            .streamed = join.streamed,
                            .remote = {join.address, join.exempt},
                            .opened_at = context_.clock.now(),
                            .stage = Session::Stage::playing,
                            .player = join.player,
                            .client = join.client};
  // The account may have been made a moment ago.
  if (registry_.find(join.player) == nullptr) registry_.refresh();
  const MaybeRefused refused = registry_.find(join.player) == nullptr
                                   ? temporary_refusal("the room's server cannot find your account just now")
                                   : lobby_.check_join(newcomer, join.room);
  if (refused) {
    return channel.send(
        {refused->retry ? RelayMessage::Kind::refused_temporarily : RelayMessage::Kind::refused, refused->reason});
  }
  channel.send({RelayMessage::Kind::joined});
  by_channel_[{channel.peer(), channel.number()}] = connection;
  channels_.emplace(connection, channel);
  context_.sessions.add(newcomer);
  Session& session = *context_.sessions.find(connection);
  lobby_.join(session, join.room);
  if (join.request != 0) context_.outbox.reply_with_outcome(session, join.request, {});
}

void RelayedSessions::handle(Session& session, const RelayMessage& message) {
  if (message.kind == RelayMessage::Kind::leave || message.kind == RelayMessage::Kind::disconnect) {
    session.leave_host(message.kind == RelayMessage::Kind::leave);
    remove(session.connection);
  } else if (session.host == nullptr) {
    return;
  } else if (message.kind == RelayMessage::Kind::request) {
    if (const auto request = protocol::read_request_frame(context_.game, message.data)) serve(session, *request);
  } else if (message.kind == RelayMessage::Kind::stop_stream) {
    session.host->stop_stream(session);
  } else if (message.kind == RelayMessage::Kind::start_stream) {
    session.host->start_stream(session);
  }
}

void RelayedSessions::serve(Session& session, const protocol::Request& request) {
  router_.route(session, request);
  // Only a command's answer can come later.
  if (context_.game.find_command(request.body.type()) == nullptr && !request.body.type().frequent)
    note_answered(session.connection, request.id);
}

void RelayedSessions::note_answered(net::Connection connection, uint64_t request) {
  if (const auto channel = channels_.find(connection); channel != channels_.end() && request != 0)
    channel->second.send({.kind = RelayMessage::Kind::answered, .request = request});
}

void RelayedSessions::poll() {
  std::vector<net::Connection> ended;
  for (auto& [connection, channel] : channels_) {
    const Session* session = context_.sessions.find(connection);
    if (session == nullptr) continue;
    if (session->host == nullptr) channel.send({RelayMessage::Kind::left});
    if (session->host == nullptr || !channel.keep_alive()) ended.push_back(connection);
  }
  for (const net::Connection connection : ended) remove(connection);
}

void RelayedSessions::send(net::Outgoing frame) {
  if (const auto channel = channels_.find(frame.connection); channel != channels_.end())
    channel->second.send({RelayMessage::Kind::frame, std::move(frame.data)});
}

void RelayedSessions::close(net::Connection connection, std::string reason) {
  const auto channel = channels_.find(connection);
  if (channel == channels_.end()) return;
  channel->second.send({RelayMessage::Kind::close, std::move(reason)});
  remove(connection);
}

void RelayedSessions::remove(net::Connection connection) {
  const RelayChannel channel = channels_.extract(connection).mapped();
  by_channel_.erase({channel.peer(), channel.number()});
  context_.sessions.remove(connection);
}

}  // namespace myriad
