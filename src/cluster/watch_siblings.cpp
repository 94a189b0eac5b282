// What a gateway shares with the others: accounts, chat, and the computer players that helping clients think for.
#include "ai/job.h"
#include "cluster/watch.h"
#include "sim/script.h"

namespace myriad::cluster {
namespace {

// It steps all the regions of each.
constexpr size_t most_wards = 64;

constexpr Tick ticks_summoned = 4;

// The operator's, for the other gateways: a player's dismissal, or with none an announcement.
struct Order {
  Player player = 0;
  std::string text;

  static auto fields(auto& self) { return std::tie(self.player, self.text); }
};

class Interrupted : public std::exception {};

}  // namespace

bool Watch::load_accounts() {
  Logbook logbook(host_.link, [this] {
    if (host_.asked_to_stop()) throw Interrupted();
    turn_callers_away();
    (void)station_.post.collect(retry_pause);
  });
  try {
    accounts_ = std::make_unique<SharedAccounts>(
        host_, AccountSheet::load(logbook), self(),
        [this] { station_.post.send(Audience::gateways, Topic::accounts, {}, ""); },
        [this](Player player) { return is_connected_elsewhere(player); });
  } catch (const Interrupted&) {
    return false;
  }
  return true;
}

bool Watch::is_supplied(Player player) const {
  return std::ranges::binary_search(roll_.gateways().at(self()).players, player) &&
         std::ranges::binary_search(attendance_.players, player);
}

void Watch::summon(Player player) { summoned_until_[player] = last_answered_ + ticks_summoned; }

void Watch::dismiss(Player player, const std::string& reason) {
  station_.post.send(Audience::gateways, Topic::order, {}, pack(Order{player, reason}));
}

void Watch::relay(const protocol::Chat& chat) {
  BitWriter out;
  write_record(out, chat);
  station_.post.send(Audience::gateways, Topic::chat, {}, out.take());
}

bool Watch::hear_sibling(const Missive& missive) {
  if (missive.topic == Topic::accounts) accounts_->hear_of_news();
  if (missive.topic == Topic::samples) samples_[missive.from] = unpack<std::vector<MappedRegion>>(missive.body);
  if (missive.topic == Topic::chat && server_) {
    BitReader in(missive.body);
    const auto chat = read_record<protocol::Chat>(in);
    if (in.finish()) server_->gateway().hear_chat(chat);
  }
  if (missive.topic == Topic::order && server_) {
    const auto order = unpack<Order>(missive.body);
    server_->gateway().dismiss(order.player, order.text);
    if (order.player == 0) server_->gateway().broadcast(Value::of(protocol::Announcement{order.text}));
  }
  return missive.moment.epoch == 0;
}

Attendance Watch::take_attendance() {
  const World& world = shadow_->world();
  Attendance attendance = {.players = server_->gateway().players(), .has_helpers = server_->gateway().has_helpers()};
  std::erase_if(summoned_until_, [this](const auto& entry) { return entry.second < last_answered_; });
  for (const auto& entry : summoned_until_) {
    const auto place = std::ranges::lower_bound(attendance.players, entry.first);
    if (place == attendance.players.end() || *place != entry.first) attendance.players.insert(place, entry.first);
  }
  if (!attendance.has_helpers) return attendance;
  const Survey survey(world);
  for (const Player player : computer_players(survey)) {
    const auto bid = [player](Member gateway) { return hash_of(player, gateway); };
    const bool outbid = std::ranges::any_of(roll_.gateways(), [&](const auto& entry) {
      return entry.second.has_helpers && bid(entry.first) > bid(self());
    });
    if (!outbid && attendance.wards.size() < most_wards && world.game().jobs->covers(survey, player))
      attendance.wards.push_back(player);
  }
  return attendance;
}

bool Watch::is_ward(Player player) const {
  return std::ranges::binary_search(roll_.gateways().at(self()).wards, player) && !roll_.is_connected(player) &&
         std::ranges::binary_search(attendance_.wards, player);
}

// From the answers to the last call.
std::vector<RegionLoad> Watch::map_world() {
  station_.post.send(Audience::everyone, Topic::wants_samples, {}, "");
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
