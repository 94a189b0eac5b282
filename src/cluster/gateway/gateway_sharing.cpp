// What a gateway shares with the others: accounts, chat, and the computer players that helping clients think for.
#include "ai/job.h"
#include "cluster/gateway/gateway_epoch.h"
#include "sim/game/script.h"

namespace myriad::cluster {
namespace {

// It steps all the regions of each.
constexpr size_t most_wards = 64;

constexpr Tick ticks_summoned = 4;

// The operator's, for the other gateways: a player's dismissal, or with none an announcement.
struct Order {
  Player player = 0;
  std::string text;

  static void describe(Describe<Order>& order) {
    order.field("player", &Order::player);
    order.field("text", &Order::text);
  }
};

class Interrupted : public std::exception {};

}  // namespace

bool GatewayEpoch::load_accounts() {
  DurableLog durable_log(context_.link, [this] {
    if (context_.asked_to_stop()) throw Interrupted();
    turn_callers_away();
    (void)connection_.messenger.collect(retry_pause);
  });
  try {
    accounts_ = std::make_unique<SharedAccounts>(
        context_, AccountState::load(durable_log), self(),
        [this] { connection_.messenger.send(Recipients::gateways, Topic::accounts, {}, ""); },
        [this](Player player) { return is_connected_elsewhere(player); });
  } catch (const Interrupted&) {
    return false;
  }
  return true;
}

bool GatewayEpoch::has_regions_of(Player player) const {
  return std::ranges::binary_search(presence_.gateways().at(self()).players, player) &&
         std::ranges::binary_search(roster_.players, player);
}

void GatewayEpoch::request_regions_of(Player player) { summoned_until_[player] = last_answered_ + ticks_summoned; }

void GatewayEpoch::dismiss(Player player, const std::string& reason) {
  connection_.messenger.send(Recipients::gateways, Topic::order, {}, pack(Order{player, reason}));
}

void GatewayEpoch::relay(const protocol::Chat& chat) {
  BitWriter out;
  write_record(out, chat);
  connection_.messenger.send(Recipients::gateways, Topic::chat, {}, out.take());
}

bool GatewayEpoch::hear_sibling(const ClusterMessage& message) {
  if (message.topic == Topic::accounts) accounts_->hear_of_news();
  if (message.topic == Topic::samples) samples_[message.from] = unpack<std::vector<MappedRegion>>(message.body);
  if (message.topic == Topic::chat && server_) {
    BitReader in(message.body);
    const auto chat = read_record<protocol::Chat>(in);
    if (in.finish()) server_->gateway().chat().receive_relayed(chat);
  }
  if (message.topic == Topic::order && server_) {
    const auto order = unpack<Order>(message.body);
    server_->gateway().outbox().dismiss(order.player, order.text);
    if (order.player == 0) server_->gateway().outbox().broadcast(Value::of(protocol::Announcement{order.text}));
  }
  return message.when.epoch == 0;
}

Roster GatewayEpoch::take_roster() {
  const World& world = replica_->world();
  Roster roster = {.players = server_->gateway().sessions().players(),
                   .has_helpers = !server_->gateway().jobs().is_idle()};
  std::erase_if(summoned_until_, [this](const auto& entry) { return entry.second < last_answered_; });
  for (const auto& entry : summoned_until_) {
    const auto place = std::ranges::lower_bound(roster.players, entry.first);
    if (place == roster.players.end() || *place != entry.first) roster.players.insert(place, entry.first);
  }
  if (!roster.has_helpers) return roster;
  const Survey survey(world);
  for (const Player player : computer_players(survey)) {
    const auto bid = [player](Member gateway) { return hash_of(player, gateway); };
    const bool outbid = std::ranges::any_of(presence_.gateways(), [&](const auto& entry) {
      return entry.second.has_helpers && bid(entry.first) > bid(self());
    });
    if (!outbid && roster.scripted.size() < most_wards && world.game().jobs->covers(survey, player))
      roster.scripted.push_back(player);
  }
  return roster;
}

bool GatewayEpoch::is_ward(Player player) const {
  return std::ranges::binary_search(presence_.gateways().at(self()).scripted, player) &&
         !presence_.is_connected(player) && std::ranges::binary_search(roster_.scripted, player);
}

// From the answers to the last call.
std::vector<RegionLoad> GatewayEpoch::map_world() {
  connection_.messenger.send(Recipients::everyone, Topic::wants_samples, {}, "");
  std::erase_if(samples_, [this](const auto& entry) { return std::ranges::count(workers_, entry.first) == 0; });
  std::vector<RegionLoad> map;
  uint32_t number = 0;
  for (const auto& entry : samples_) {
    for (const RegionLoad& region : entry.second) map.emplace_back(region).worker = number;
    ++number;
  }
  return map;
}

}  // namespace myriad::cluster
