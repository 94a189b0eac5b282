// The sessions in this gateway's rooms whose clients are connected to other gateways. To a room and to the handlers
// they are like any others. RemoteRooms is the other end.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "server/gateway/request_router.h"
#include "server/match/lobby.h"
#include "server/relay/relay_channel.h"

namespace myriad {

class RelayedSessions final : private Outbox::Relay {
 public:
  RelayedSessions(const SessionContext& context, RequestRouter& router, AccountRegistry& registry, Lobby& lobby);

  void receive(GatewayId from, const RelayMessage& message);
  // Call after the Outbox has been flushed, so that a session's last frames go before the news that it has left.
  void poll();
  RelayQueues take_outgoing() { return std::exchange(outgoing_, {}); }

 private:
  void send(net::Outgoing frame) override;
  void note_answered(net::Connection connection, uint64_t request) override;
  void close(net::Connection connection, std::string reason) override;

  void admit(RelayChannel channel, const RelayedJoin& join);
  void handle(Session& session, const RelayMessage& message);
  void serve(Session& session, const protocol::Request& request);
  void remove(net::Connection connection);

  SessionContext context_;
  RequestRouter& router_;
  AccountRegistry& registry_;
  Lobby& lobby_;
  std::map<net::Connection, RelayChannel> channels_;
  std::map<std::pair<GatewayId, uint64_t>, net::Connection> by_channel_;
  net::Connection next_connection_ = first_relayed_connection;
  RelayQueues outgoing_;
};

}  // namespace myriad
