#include "cluster/gateway/peer_gateways.h"

namespace myriad::cluster {
namespace {

// Dismisses a player, or with none makes an announcement.
struct AdminNotice {
  Player player = 0;
  std::string text;

  static void describe(Describe<AdminNotice>& notice) {
    notice.field("player", &AdminNotice::player);
    notice.field("text", &AdminNotice::text);
  }
};

}  // namespace

PeerGateways::PeerGateways(const RoleContext& context, Messenger& messenger, RosterTracker& roster,
                           AccountState accounts)
    : messenger_(messenger),
      roster_(roster),
      accounts_(
          context, std::move(accounts), messenger.self(),
          [&messenger] { messenger.send(Recipients::gateways, Topic::accounts, {}, ""); },
          [&roster](Player player) { return roster.is_connected_elsewhere(player); }) {}

void PeerGateways::dismiss(Player player, const std::string& reason) {
  messenger_.send(Recipients::gateways, Topic::order, {}, pack(AdminNotice{player, reason}));
}

void PeerGateways::relay(const protocol::Chat& chat) {
  BitWriter out;
  write_record(out, chat);
  messenger_.send(Recipients::gateways, Topic::chat, {}, out.take());
}

void PeerGateways::send(GatewayId gateway, const RelayBatch& batch) {
  if (gateway == 0) {
    messenger_.send(Recipients::gateways, Topic::relay, {}, pack(batch));
  } else {
    messenger_.send(Member{gateway}, Topic::relay, {}, pack(batch));
  }
}

void PeerGateways::receive(const ClusterMessage& message, Gateway* gateway) {
  if (message.topic == Topic::accounts) accounts_.schedule_refresh();
  if (gateway == nullptr) return;
  if (message.topic == Topic::relay) gateway->relay()->receive(message.from, unpack<RelayBatch>(message.body));
  if (message.topic == Topic::chat) {
    BitReader in(message.body);
    const auto chat = read_record<protocol::Chat>(in);
    if (in.finish()) gateway->chat().receive_relayed(chat);
  }
  if (message.topic == Topic::order) {
    const auto notice = unpack<AdminNotice>(message.body);
    gateway->outbox().dismiss(notice.player, notice.text);
    if (notice.player == 0) gateway->outbox().broadcast(Value::of(protocol::Announcement{notice.text}));
  }
}

}  // namespace myriad::cluster
