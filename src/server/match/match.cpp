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

Value too_many_commands() {
  return Value::of(temporary_refusal(
      fmt::format("too many commands: the limit is {} bytes a second", Match::command_bytes_per_second)));
}

}  // namespace

Match::Match(const RoomContext& context, const Roster& roster, std::string room_code, bool lockstep,
             std::unique_ptr<LockstepSimulation> simulation, Tick journaled_tick)
    : context_(context),
      roster_(roster),
      journal_(context.options.journal),
      room_code_(std::move(room_code)),
      simulation_(std::move(simulation)),
      history_(simulation_->checkpoint(),
               Tick{MatchStreams::delay_seconds(context, roster)} * static_cast<Tick>(context.game.ticks_per_second)),
      streams_(context, roster, *simulation_, history_, lockstep),
      journaled_tick_(journaled_tick),
      command_bytes_(roster.seats().size(),
                     TokenBucket(command_bytes_per_second, LockstepSimulation::most_round_bytes)) {
  guarded([&] { standings_ = simulation_->standings(roster_.seats().size()); });
}

Match::~Match() {
  if (crash_ && crash_->interrupted) simulation_->leak_world();
}

bool Match::guarded(const std::function<void()>& work) {
  if (!crash_) crash_ = context_.guard->run(work);
  return !crash_;
}

Value Match::submit_command(const Session& session, const protocol::Request& command) {
  const Player seat = roster_.seat_of(session.player);
  Result<BitWriter> encoded = Error{"the game crashed on this command"};
  if (crash_) return Value::of(permanent_refusal("the match has crashed"));
  if (!command_bytes_[seat - 1].has(context_.clock.now(), 0)) return too_many_commands();
  // A check only reads the world, so its crash need not cost the match, which a losing player might wish.
  if (const auto crash = context_.guard->run([&] { encoded = simulation_->check(seat, command.body); })) {
    log_event(LogLevel::error, "command crashed",
              {{"room", room_code_},
               {"seat", seat},
               {"command", std::string(command.body.type().name)},
               {"cause", crash->cause}});
    // The seat's next commands wait, so that it cannot keep the server busy with more.
    command_bytes_[seat - 1].charge(context_.clock.now(), 2.0 * LockstepSimulation::most_round_bytes);
  }
  if (!encoded) return Value::of(permanent_refusal(encoded.error()));
  if (!command_bytes_[seat - 1].take(context_.clock.now(), static_cast<double>(encoded->size_bits()) / 8))
    return too_many_commands();
  if (!simulation_->add(*encoded)) {
    return Value::of(temporary_refusal(
        fmt::format("the tick is full: the limit is {} bytes", LockstepSimulation::most_round_bytes)));
  }
  context_.metrics.add(Metrics::Count::commands_accepted);
  const Tick tick = simulation_->world().tick() + 1;
  if (journal_ != nullptr) {
    const uint64_t client = command.id == 0 || command.body.type().frequent ? 0 : session.client;
    const uint64_t position =
        journal_->add_command(room_code_, {{session.player, client, command.id, tick}, std::move(*encoded)});
    pending_.push_back({position, session.connection, command.id, tick});
  }
  return Value::of(protocol::Accepted{tick});
}

bool Match::can_acknowledge(Tick tick) const { return pending_.empty() || tick < pending_.front().tick; }

void Match::acknowledge() {
  while (!pending_.empty() && journal_->is_durable(pending_.front().journal_position)) accept_oldest();
}

void Match::accept_oldest() {
  const PendingAcceptance oldest = pending_.front();
  pending_.pop_front();
  if (Session* session = context_.sessions.find(oldest.connection))
    context_.outbox.reply(*session, oldest.request, Value::of(protocol::Accepted{oldest.tick}));
}

void Match::step() {
  guarded([&] {
    simulation_->set_people(roster_.seats_in_play());
    history_.add_round(simulation_->step([&] { streams_.observe_step(); }));
    streams_.finish_tick();
    standings_ = simulation_->standings(roster_.seats().size());
    const Tick interval = protocol::seconds_between_keyframes * static_cast<Tick>(context_.game.ticks_per_second);
    if (simulation_->world().tick() % interval == 0) history_.add_checkpoint(simulation_->checkpoint());
  });
}

bool Match::publish() {
  if (crash_) return false;
  if (journal_ != nullptr) {
    const Tick tick = simulation_->world().tick();
    journal_->add_round(room_code_, tick, history_.round_after(tick - 1));
    if (history_.last_checkpoint().tick == tick) journal_checkpoint();
  }
  bool lag_changed = false;
  guarded([&] { lag_changed = streams_.publish(); });
  return lag_changed;
}

void Match::begin_journal(std::string room) {
  if (journal_ != nullptr) journal_->begin(room_code_, simulation_->recorder().recording(), std::move(room));
}

void Match::checkpoint() {
  if (journal_ != nullptr && guarded([&] { history_.add_checkpoint(simulation_->checkpoint()); })) journal_checkpoint();
}

void Match::journal_checkpoint() {
  const protocol::Recording& replay = simulation_->recorder().recording();
  for (const protocol::Keyframe& keyframe : replay.keyframes) {
    if (keyframe.tick > journaled_tick_) journal_->add_keyframe(room_code_, keyframe);
  }
  journaled_tick_ = history_.last_checkpoint().tick;
  journal_->put_checkpoint(room_code_, history_.last_checkpoint(), replay.header);
}

void Match::start_stream(Session& session) {
  guarded([&] { streams_.start(session); });
}

void Match::update_streams() {
  guarded([&] {
    for (Session* member : roster_.members()) streams_.update(*member);
  });
}

void Match::stop_stream(const Session& session) {
  if (!crash_) streams_.stop(session);
}

void Match::remove_stream(const Session& session) {
  streams_.remove(session);
  desync_dumps_.erase(session.connection);
}

void Match::receive_desync_dump(Session& session, const protocol::DesyncDump& dump) {
  if (crash_ || !streams_.is_sent_rounds(session) || has_too_many_desyncs(session.player) ||
      dump.tick > context_.slow_clients.progress_of(session).sent)
    return;
  std::string& whole = desync_dumps_[session.connection];
  if (whole.size() + dump.part.size() <= protocol::most_desync_dump_bytes) whole += dump.part;
  if (!dump.last) return;
  report_desync(session, dump.tick, std::exchange(whole, {}));
  if (++desyncs_[session.player] == most_desyncs) streams_.take_off_lockstep(session.player);
  start_stream(session);
  update_streams();
  context_.outbox.notify(session, Value::of(protocol::Resynced{dump.tick}));
}

bool Match::has_too_many_desyncs(Player player) const {
  const auto count = desyncs_.find(player);
  return count != desyncs_.end() && count->second >= most_desyncs;
}

// The client's save is kept as it came and never loaded here, so it can do the server no harm.
void Match::report_desync(const Session& session, Tick tick, std::string dump) {
  const Player seat = roster_.seat_of(session.player);
  const protocol::Recording& whole = simulation_->recorder().recording();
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

protocol::FinalScore Match::end(protocol::MatchEnding ending) {
  while (!pending_.empty()) accept_oldest();
  protocol::FinalScore score = {ending, history_.last_tick(), protocol::hash_digits(simulation_->hash())};
  for (Player seat = 1; seat <= roster_.seats().size(); ++seat)
    score.seats.push_back({roster_.name_in(seat), roster_.seats()[seat - 1].team});
  guarded([&] {
    score.seats = protocol::with_standings(score.seats, Survey(simulation_->world()));
    simulation_->finish();
    streams_.reveal();
  });
  return score;
}

std::string Match::save_replay(const protocol::FinalScore& score, Player owner, bool listed, const std::string& site) {
  if (context_.options.replays == nullptr) return "";
  protocol::Recording replay = simulation_->recorder().recording();
  replay.header.ended_at = context_.clock.calendar().count();
  replay.header.listed = listed;
  replay.header.score = score;
  replay.header.accounts.push_back(Id{owner});
  for (const RoomSeat& seat : roster_.seats()) {
    if (seat.player != 0) replay.header.accounts.push_back(Id{seat.player});
  }
  return context_.options.replays->put(random_secret(recording_name_bytes), std::move(replay), site);
}

}  // namespace myriad
