#include "server/match/match.h"

#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "net/address/address_limits.h"
#include "server/accounts/secrets.h"
#include "store/replay/recording_store.h"

namespace myriad {
namespace {

// Knowing a recording's name is all that it takes to fetch it.
constexpr size_t recording_name_bytes = 10;

}  // namespace

Match::Match(const RoomContext& context, const Roster& roster, std::string room_code, std::string title,
             std::unique_ptr<Simulation> world)
    : context_(context),
      roster_(roster),
      room_code_(std::move(room_code)),
      simulation_(std::move(world), std::move(title), roster.seats_in_play()),
      seat_limits_(roster.seats().size()) {}

Value Match::submit_command(Player seat, const Value& command) {
  const Result<BitWriter> encoded = simulation_.check(seat, command);
  if (!encoded) return Value::of(permanent_refusal(encoded.error()));
  if (!seat_limits_[seat - 1].command_bytes.take(context_.clock.now(), static_cast<double>(encoded->size_bits()) / 8)) {
    return Value::of(
        temporary_refusal(fmt::format("too many commands: the limit is {} bytes a second", command_bytes_per_second)));
  }
  if (!simulation_.add(*encoded)) {
    return Value::of(temporary_refusal(
        fmt::format("the tick is full: the limit is {} bytes", LockstepSimulation::most_round_bytes)));
  }
  context_.metrics.add(Metrics::Count::commands_accepted);
  return Value::of(protocol::Accepted{world().tick() + 1});
}

MaybeRefused Match::pause(Player seat) {
  if (roster_.people_seated() > 1) {
    uint32_t& pauses = seat_limits_[seat - 1].pauses;
    if (pauses == pauses_per_seat)
      return permanent_refusal(fmt::format("no pauses are left: the limit is {} a seat", pauses_per_seat));
    ++pauses;
  }
  paused_by_ = seat;
  paused_at_ = context_.clock.now();
  return {};
}

bool Match::has_paused_too_long() const {
  return paused_by_ != 0 && roster_.people_seated() > 1 && context_.clock.now() - paused_at_ > longest_pause;
}

void Match::step() {
  simulation_.set_people(roster_.seats_in_play());
  round_ = simulation_.step();
  decided_ = simulation_.is_decided(roster_.seats().size());
}

bool Match::publish() {
  const Tick tick = world().tick();
  bool lag_changed = false;
  for (Session* member : roster_.members()) {
    Stream& stream = streams_.at(member->connection);
    if (member->json) {
      notify_each(*member, stream.briefing.after_tick(world(), roster_.seat_of(member->player)));
      continue;
    }
    // It clears only well under the limit, so that a player who hovers there is not announced again and again.
    const Tick seconds = stream.lagging ? seconds_until_lagging - 1 : seconds_until_lagging;
    const Tick behind = tick - context_.slow_clients.progress_of(*member).played;
    const bool lagging = behind > seconds * static_cast<Tick>(context_.game.ticks_per_second);
    lag_changed |= std::exchange(stream.lagging, lagging) != lagging && roster_.seat_of(member->player) != 0;
    context_.slow_clients.before_sending(*member, tick);
    if (!stream.stopped) context_.outbox.send({member->connection, false, round_});
  }
  return lag_changed;
}

void Match::start_stream(Session& session) {
  Stream& stream = streams_[session.connection];
  stream.stopped = false;
  if (session.json) return notify_each(session, stream.briefing.afresh(world(), roster_.seat_of(session.player)));
  context_.slow_clients.track_progress(session, world().tick());
  context_.outbox.send({session.connection, false, simulation_.snapshot()});
}

void Match::remove_stream(const Session& session) {
  streams_.erase(session.connection);
  context_.slow_clients.untrack_progress(session);
}

bool Match::is_stopped(const Session& session) const { return streams_.at(session.connection).stopped; }

bool Match::is_lagging(const Session& session) const {
  const auto stream = streams_.find(session.connection);
  return stream != streams_.end() && stream->second.lagging;
}

bool Match::receive_desync_dump(Session& session, const protocol::DesyncDump& dump) {
  if (dump.tick > context_.slow_clients.progress_of(session).sent) return false;
  std::string& whole = streams_.at(session.connection).desync_dump;
  if (whole.size() + dump.part.size() <= protocol::most_desync_dump_bytes) whole += dump.part;
  if (!dump.last) return false;
  report_desync(session, dump.tick, std::exchange(whole, {}));
  start_stream(session);
  context_.outbox.notify(session, Value::of(protocol::Resynced{dump.tick}));
  ++desyncs_[session.player];
  return true;
}

bool Match::has_too_many_desyncs(Player player) const {
  const auto count = desyncs_.find(player);
  return count != desyncs_.end() && count->second >= most_desyncs;
}

// The client's save is kept as it came and never loaded here, so it can do the server no harm.
void Match::report_desync(const Session& session, Tick tick, std::string dump) {
  const Player seat = roster_.seat_of(session.player);
  const protocol::Recording& whole = simulation_.recorder().recording();
  std::string name;
  if (context_.options.desyncs != nullptr && tick >= whole.header.first_tick && tick <= whole.header.last_tick) {
    protocol::Recording report = whole.leading_to(tick);
    report.divergence = protocol::Divergence{
        seat, {Id{session.player}, context_.registry.display_name(session.player)}, std::move(dump)};
    name = context_.options.desyncs->put(random_secret(recording_name_bytes), std::move(report),
                                         net::site_of(session.remote.limited_address()));
  }
  context_.metrics.add(Metrics::Count::checksum_failures);
  log_event(LogLevel::warning, "desync",
            {{"room", room_code_}, {"player", session.player}, {"seat", seat}, {"tick", tick}, {"report", name}});
}

protocol::FinalScore Match::score(protocol::MatchEnding ending) const {
  protocol::FinalScore result = {ending, world().tick(), protocol::hash_digits(simulation_.hash())};
  for (Player seat = 1; seat <= roster_.seats().size(); ++seat)
    result.seats.push_back({roster_.name_in(seat), roster_.seats()[seat - 1].settings.team});
  result.seats = protocol::with_standings(std::move(result.seats), Survey(world()));
  return result;
}

std::string Match::save_replay(const protocol::FinalScore& score, Player owner, bool listed, const std::string& site) {
  if (context_.options.replays == nullptr) return "";
  protocol::Recording replay = simulation_.finish();
  replay.header.ended_at = context_.clock.calendar().count();
  replay.header.listed = listed;
  replay.header.score = score;
  replay.header.accounts.push_back(Id{owner});
  for (const RoomSeat& seat : roster_.seats()) {
    for (const Player player : {seat.player, seat.left_by}) {
      if (player != 0) replay.header.accounts.push_back(Id{player});
    }
  }
  return context_.options.replays->put(random_secret(recording_name_bytes), std::move(replay), site);
}

void Match::notify_each(Session& session, std::vector<Value> messages) const {
  for (Value& message : messages) context_.outbox.notify(session, std::move(message));
}

}  // namespace myriad
