#include "server/handlers/join_handler.h"

#include <vector>

#include "sim/query/region_lookup.h"

namespace myriad {

JoinHandler::JoinHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit,
                         const AccountRegistry& registry, WorldHost& world, Lobby& lobby, SpeedNotifier& speed,
                         const OtherGateways* other_gateways, RemoteRooms* remote_rooms)
    : context_(context),
      router_(router),
      limit_(limit),
      registry_(registry),
      world_(world),
      lobby_(lobby),
      speed_(speed),
      other_gateways_(other_gateways),
      remote_rooms_(remote_rooms) {
  router.add(*this, &JoinHandler::join_room);
  router.add(*this, &JoinHandler::enter_world);
  context.sessions.on_end([this](const Session& session) { pending_.erase(session.connection); });
}

MaybeRefused JoinHandler::check_capacity() const {
  if (world_.is_backed_up()) return temporary_refusal("the world is paused; try again later");
  return {};
}

void JoinHandler::enter_world(Session& session, uint64_t request, const protocol::EnterWorld& entry) {
  Outbox& outbox = context_.outbox;
  if (!limit_.allow(session, request)) return;
  if (!lobby_.has_world()) return outbox.refuse(session, request, "this server has matches, but no world");
  if (session.host == &world_) return outbox.refuse(session, request, "you are in the world already");
  if (const MaybeRefused refused = check_capacity()) return outbox.reply(session, request, Value::of(*refused));
  session.leave_host(true);
  join(session, request, {.ticket = entry.ticket});
}

void JoinHandler::join_room(Session& session, uint64_t request, const protocol::JoinRoom& join) {
  if (!limit_.allow(session, request)) return;
  if (!may_be_remote(join.code))
    return context_.outbox.reply_with_outcome(session, request, lobby_.join(session, join));
  remote_rooms_->join(session, request, join, [this, request](Session& asker, const MaybeRefused& refused) {
    if (refused || request == 0) context_.outbox.reply_with_outcome(asker, request, refused);
  });
}

void JoinHandler::join(Session& session, uint64_t request, const Destination& destination) {
  if (!destination.room.empty() && may_be_remote(destination.room)) {
    return remote_rooms_->join(session, 0, {destination.room}, [this, request](Session& asker, const auto& refused) {
      send_welcome(asker, request, asker.location());
      if (refused) context_.outbox.notify(asker, Value::of(protocol::LeftRoom{refused->reason}));
      speed_.notify_welcomed(asker);
    });
  }
  if (!lobby_.has_world() || destination.lobby || !destination.room.empty())
    return welcome(session, request, destination.room);
  session.host = &world_;
  session.stage = Session::Stage::joining;
  pending_[session.connection] = {request, destination.ticket};
  advance(session);
}

void JoinHandler::after_tick() {
  // A welcome releases held requests, which may start or end other joins.
  const auto waiting = std::views::keys(pending_);
  for (const net::Connection connection : std::vector(waiting.begin(), waiting.end())) {
    if (pending_.contains(connection)) advance(*context_.sessions.find(connection));
  }
}

void JoinHandler::advance(Session& session) {
  if (!is_world_ready(session.player, pending_.at(session.connection))) return;
  const uint64_t request = pending_.extract(session.connection).mapped().request;
  welcome(session, request, "");
}

bool JoinHandler::is_world_ready(Player player, PendingJoin& join) {
  const Simulation& world = *world_.world();
  if (join.welcome_due) return *join.welcome_due <= world.tick();
  if (other_gateways_ != nullptr && !other_gateways_->has_regions_of(player)) return false;
  if (registry_.is_seat(player)) return true;
  // On every login, because a crash may have kept the account and lost its first entities.
  join.welcome_due = world_.spawn(player, join.ticket);
  return !regions_held_by(Survey(world), player).empty();
}

void JoinHandler::welcome(Session& session, uint64_t request, const std::string& room) {
  const bool in_world = session.host == &world_;
  session.stage = Session::Stage::playing;
  if (in_world && !session.json) world_.start_stream(session);

  // The welcome comes before anything from the room, and says whether the session got in.
  const MaybeRefused refused = room.empty() ? MaybeRefused() : lobby_.check_join(session, {room});
  const bool joins_room = !room.empty() && !refused;
  send_welcome(session, request, joins_room ? protocol::Location::room : session.location());
  if (joins_room) lobby_.join(session, {room});
  if (refused) context_.outbox.notify(session, Value::of(protocol::LeftRoom{refused->reason}));
  speed_.notify_welcomed(session);
  if (in_world) world_.send_briefing(session);
  router_.route_held(session);
}

void JoinHandler::send_welcome(Session& session, uint64_t request, protocol::Location location) {
  const Account& account = *registry_.find(session.player);
  session.stage = Session::Stage::playing;
  context_.outbox.reply(session, request,
                        Value::of(protocol::Welcome{Id{session.player}, world_.world()->tick(), session.token,
                                                    account.name, account.muted, location}));
}

}  // namespace myriad
