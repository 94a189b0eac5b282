#include "cli/bots/bot_rooms.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/refusal.h"
#include "protocol/session/messages.h"

namespace myriad::cli {

std::vector<BotRooms::BotRequest> BotRooms::on_reply(size_t bot, const Value& reply) {
  if (!options_.room.empty()) return {};
  if (const auto* room_list = reply.as<protocol::RoomList>()) return find_room(bot, *room_list);
  if (const auto* room = reply.as<protocol::RoomState>()) return host(bot, *room);
  const auto* welcome = reply.as<protocol::Welcome>();
  if (welcome == nullptr || welcome->place != protocol::Location::lobby) return {};
  return {{bot, Value::of(protocol::ListRooms{})}};
}

std::vector<BotRooms::BotRequest> BotRooms::find_room(size_t bot, const protocol::RoomList& room_list) {
  const size_t others = options_.people + options_.computers;
  if (others >= room_list.most_seats) {
    throw Refusal(
        fmt::format("--people and --computers take {} seats, but a room has at most {} and needs one for a bot", others,
                    room_list.most_seats));
  }
  const size_t bots_per_room = room_list.most_seats - others;
  const size_t first = bot - bot % bots_per_room;
  Group& group = groups_[first];
  if (!group.code.empty()) return {{bot, Value::of(protocol::JoinRoom{group.code})}};
  if (bot != first) {
    group.waiting.push_back(bot);
    return {};
  }
  protocol::CreateRoom plan;
  plan.listed = options_.people != 0;
  plan.map = options_.map.empty() && room_list.maps.size() == 1 ? room_list.maps.front() : options_.map;
  plan.victory = options_.victory;
  plan.seats.resize(std::min(bots_per_room, options_.count - first) + options_.people);
  plan.seats.resize(std::max<size_t>(plan.seats.size() + options_.computers, 2), {.computer = true});
  return {{bot, Value::of(std::move(plan))}};
}

std::vector<BotRooms::BotRequest> BotRooms::host(size_t bot, const protocol::RoomState& room) {
  const auto found = groups_.find(bot);
  if (found == groups_.end()) return {};
  Group& group = found->second;
  if (std::exchange(group.code, room.code).empty()) fmt::print(stderr, "room {}\n", room.code);
  std::vector<BotRequest> required_requests;
  for (const size_t guest : std::exchange(group.waiting, {}))
    required_requests.push_back({guest, Value::of(protocol::JoinRoom{room.code})});
  const bool filled = std::ranges::all_of(room.seats, [](const auto& seat) { return seat.computer || seat.connected; });
  if (filled && !std::exchange(group.started, true))
    required_requests.push_back({bot, Value::of(protocol::StartMatch{})});
  return required_requests;
}

}  // namespace myriad::cli
