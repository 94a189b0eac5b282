#include "server/gateway/world_host.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "sim/game/command_checks.h"

namespace myriad {
namespace {

constexpr Tick briefings_per_second = 2;
constexpr Tick seconds_between_attendances = 60;

}  // namespace

WorldHost::WorldHost(const SessionContext& context, Sequencer& sequencer, const Simulation& world,
                     Replicator& replicator)
    : context_(context),
      sequencer_(sequencer),
      world_(world),
      viewers_(context, replicator),
      briefings_(context.sessions),
      last_command_ticks_(context.sessions) {}

std::vector<Session*> WorldHost::chat_audience(const Session& speaker, bool only_allies) const {
  return only_allies ? allies_of(speaker.player) : context_.sessions.in_host(this);
}

std::vector<Session*> WorldHost::allies_of(Player player) const {
  std::vector<Session*> allies;
  for (const Player ally : Survey(world_).sharing_sight_with(player))
    std::ranges::copy(context_.sessions.of_player(ally), std::back_inserter(allies));
  return allies;
}

bool WorldHost::is_backed_up() const {
  return sequencer_.inputs_waiting() >= size_t{context_.limits.inputs_per_tick} + context_.limits.connections;
}

Value WorldHost::submit_command(const Session& session, const protocol::Request& command) {
  const uint32_t most_inputs = context_.limits.inputs_per_tick;
  Tick& last_command_tick = last_command_ticks_[session];
  // Everyone's first command of a tick gets in, so that a crowd of flooders cannot shut out the rest.
  const bool first = last_command_tick != sequencer_.open_tick();
  if (first ? is_backed_up() : sequencer_.inputs_waiting() >= most_inputs)
    return Value::of(temporary_refusal(fmt::format("the tick is full: the limit is {} inputs", most_inputs)));
  auto inputs = check_command(Survey(world_), session.player, command.body);
  if (!inputs) return Value::of(permanent_refusal(inputs.error()));
  const Receipt receipt = {session.connection, command.id, session.player,
                           command.id == 0 || command.body.type().frequent ? 0 : session.client};
  last_command_tick = sequencer_.submit(std::move(*inputs), receipt);
  return Value::of(protocol::Accepted{last_command_tick});
}

void WorldHost::leave(const Session& session, bool /*permanently*/) {
  viewers_.remove(session);
  briefings_.erase(session);
}

Tick WorldHost::spawn(Player player, std::string_view ticket) {
  auto inputs = welcome_player(Survey(world_), player, ticket);
  return sequencer_.submit(inputs ? std::move(*inputs) : std::vector<Input>()) + context_.game.far_delay;
}

void WorldHost::send_briefing(Session& session) {
  for (Value& part : briefings_[session].changes(world_, session.player))
    context_.outbox.notify(session, std::move(part));
}

void WorldHost::after_tick() {
  const auto ticks_per_second = static_cast<Tick>(context_.game.ticks_per_second);
  for (Session& session : context_.sessions.all()) {
    if (session.host != this || session.stage != Session::Stage::playing) continue;
    for (const Notice& notice : std::ranges::equal_range(world_.notices(), session.player, {}, &Notice::player))
      context_.outbox.notify(session, notice.body);
    const Tick staggered = world_.tick() + session.player;
    if (staggered % std::max<Tick>(ticks_per_second / briefings_per_second, 1) == 0) send_briefing(session);
    if (staggered % (seconds_between_attendances * ticks_per_second) == 0)
      sequencer_.submit(attend_player(Survey(world_), session.player));
  }
}

}  // namespace myriad
