// Carries RelayBatches between this gateway and a cluster's others, and gives their parts to whoever handles them.
#pragma once

#include <optional>

#include "server/gateway/other_gateways.h"
#include "server/relay/relayed_sessions.h"
#include "server/relay/remote_rooms.h"
#include "server/relay/replay_mirror.h"
#include "server/relay/shared_rates.h"

namespace myriad {

class GatewayRelay {
 public:
  GatewayRelay(const SessionContext& context, RequestRouter& router, AccountRegistry& registry, Lobby& lobby,
               RoomDirectory& directory, SharedRates& rates, OtherGateways& others);

  RemoteRooms& remote_rooms() { return remote_rooms_; }

  void receive(GatewayId from, RelayBatch batch);
  // These go before and after the Outbox is flushed.
  void poll() { remote_rooms_.poll(); }
  void flush();

 private:
  void broadcast();

  const Clock& clock_;
  const Lobby& lobby_;
  RoomDirectory& directory_;
  SharedRates& rates_;
  OtherGateways& others_;
  RemoteRooms remote_rooms_;
  RelayedSessions relayed_sessions_;
  std::optional<ReplayMirror> replays_;
  Clock::Time next_listing_at_{};
  size_t rooms_listed_ = 0;
};

}  // namespace myriad
