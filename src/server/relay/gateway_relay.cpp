#include "server/relay/gateway_relay.h"

#include <map>
#include <utility>

namespace myriad {

GatewayRelay::GatewayRelay(const SessionContext& context, RequestRouter& router, AccountRegistry& registry,
                           Lobby& lobby, RoomDirectory& directory, SharedRates& rates, OtherGateways& others)
    : clock_(context.clock),
      lobby_(lobby),
      directory_(directory),
      rates_(rates),
      others_(others),
      remote_rooms_(context, router, directory),
      relayed_sessions_(context, router, registry, lobby) {
  if (lobby.replays() != nullptr) replays_.emplace(*lobby.replays(), clock_);
}

void GatewayRelay::receive(GatewayId from, RelayBatch batch) {
  if (batch.lists_rooms) directory_.replace(from, std::move(batch.rooms));
  for (const RateCharge& charge : batch.charges) rates_.count(charge);
  for (const RelayMessage& message : batch.to_rooms) relayed_sessions_.receive(from, message);
  for (RelayMessage& message : batch.to_players) remote_rooms_.receive(from, std::move(message));
  if (!replays_) return;
  for (ReplayMessage& message : batch.replays) replays_->receive(from, std::move(message));
}

void GatewayRelay::flush() {
  relayed_sessions_.poll();
  broadcast();
  std::map<GatewayId, RelayBatch> batches;
  for (auto& [gateway, messages] : remote_rooms_.take_outgoing()) batches[gateway].to_rooms = std::move(messages);
  for (auto& [gateway, messages] : relayed_sessions_.take_outgoing()) batches[gateway].to_players = std::move(messages);
  if (replays_) {
    replays_->poll();
    for (auto& [gateway, messages] : replays_->take_outgoing()) batches[gateway].replays = std::move(messages);
  }
  for (const auto& [gateway, batch] : batches) others_.send(gateway, batch);
}

void GatewayRelay::broadcast() {
  RelayBatch batch;
  batch.charges = rates_.take_unsent();
  const bool is_due = clock_.now() >= next_listing_at_;
  if (is_due) {
    next_listing_at_ = clock_.now() + RoomDirectory::time_between_listings;
    directory_.forget_old();
  }
  // A new room is listed at once, since its code is about to be passed on.
  if (lobby_.room_count() != rooms_listed_ || (is_due && rooms_listed_ != 0)) {
    batch.lists_rooms = true;
    batch.rooms = lobby_.adverts();
    rooms_listed_ = batch.rooms.size();
  }
  if (batch.lists_rooms || !batch.charges.empty()) others_.send(0, batch);
}

}  // namespace myriad
