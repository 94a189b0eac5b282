#include "server/match/match_streams.h"

#include <utility>

namespace myriad {

MatchStreams::MatchStreams(const RoomContext& context, const Roster& roster, LockstepSimulation& simulation,
                           const RoundHistory& history, bool lockstep)
    : context_(context), roster_(roster), simulation_(simulation), history_(history), lockstep_(lockstep) {}

uint32_t MatchStreams::delay_seconds(const RoomContext& context, const Roster& roster) {
  return roster.has_secrets() ? context.options.limits.spectator_delay_seconds : 0;
}

MatchStreams::Access MatchStreams::access_of(const Session& session) const {
  const Player seat = roster_.view_of(session.player);
  if (session.json) return {Feed::notices, seat};
  if (session.streamed) return {seat != 0 ? Feed::view : Feed::notices, seat};
  if (revealed_) return {Feed::rounds};
  if (seat == 0)
    return {Feed::rounds, 0,
            Tick{delay_seconds(context_, roster_)} * static_cast<Tick>(context_.game.ticks_per_second)};
  if (lockstep_ && roster_.seat_of(session.player) != 0 && !off_lockstep_.contains(session.player))
    return {Feed::rounds};
  return {Feed::view, seat};
}

void MatchStreams::observe_step() {
  if (replicator_) replicator_->observe_step();
}

void MatchStreams::finish_tick() {
  if (!replicator_) return;
  replicator_->update_interest();
  packets_ = replicator_->finish_tick();
}

bool MatchStreams::publish() {
  if (viewers_) viewers_->send(std::exchange(packets_, {}));
  bool lag_changed = false;
  for (Session* member : roster_.members()) {
    Stream& stream = streams_.at(member->connection);
    const bool lagging = is_behind(*member, stream);
    lag_changed |= std::exchange(stream.lagging, lagging) != lagging && roster_.seat_of(member->player) != 0;
    if (stream.access.feed == Feed::rounds) {
      send_rounds(*member, stream);
    } else if (!stream.stopped) {
      notify_each(*member, stream.briefing.after_tick(simulation_.world(), stream.access.seat));
    }
  }
  return lag_changed;
}

Tick MatchStreams::shown_tick(const Stream& stream) const {
  const Tick tick = simulation_.world().tick();
  return tick - std::min(tick, stream.access.delay);
}

bool MatchStreams::is_behind(const Session& session, const Stream& stream) const {
  if (!stream.sent) return stream.stopped;
  // It clears only well under the limit, so that a player who hovers there is not announced again and again.
  const Tick seconds = stream.lagging ? seconds_until_lagging - 1 : seconds_until_lagging;
  return shown_tick(stream) - context_.slow_clients.progress_of(session).played >
         seconds * static_cast<Tick>(context_.game.ticks_per_second);
}

void MatchStreams::send_rounds(Session& session, Stream& stream) {
  const Tick shown = shown_tick(stream);
  const auto send = [&](std::string frame) { context_.outbox.send({session.connection, false, std::move(frame)}); };
  if (stream.sent) context_.slow_clients.before_sending(session, shown);
  if (stream.stopped) return;
  if (!stream.sent) {
    const bool live = shown == simulation_.world().tick();
    const protocol::Keyframe* start = history_.checkpoint_for(shown);
    // After a restart, the oldest that there is may be too recent to show yet.
    if (!live && start == nullptr) return;
    send(live ? simulation_.snapshot() : protocol::snapshot_frame(start->rest, start->control));
    stream.sent = live ? shown : start->tick;
    context_.slow_clients.track_progress(session, shown);
  }
  for (Tick& sent = *stream.sent; sent < shown; ++sent) send(history_.round_after(sent));
}

void MatchStreams::start(Session& session) {
  const bool was_lagging = is_lagging(session);
  remove(session);
  Stream& stream = streams_[session.connection] = {.access = access_of(session), .lagging = was_lagging};
  if (stream.access.feed == Feed::rounds) return send_rounds(session, stream);
  // SlowClients starts it once its send queue has drained.
  stream.stopped = !session.json && session.stage == Session::Stage::behind;
  if (stream.stopped) return;
  if (stream.access.feed == Feed::view) add_viewer(session);
  notify_each(session, stream.briefing.afresh(simulation_.world(), stream.access.seat));
}

void MatchStreams::add_viewer(const Session& session) {
  if (!viewers_) {
    replicator_ = make_replicator(simulation_.world(), context_.options.replication);
    viewers_.emplace(context_, *replicator_, [this](const Session& viewer, ViewerInfo& info) {
      info.player = roster_.view_of(viewer.player);
      info.streamed |= off_lockstep_.contains(viewer.player);
    });
  }
  viewers_->add(session);
}

void MatchStreams::update(Session& session) {
  if (streams_.at(session.connection).access != access_of(session)) start(session);
}

void MatchStreams::stop(const Session& session) {
  streams_.at(session.connection).stopped = true;
  if (viewers_) viewers_->remove(session);
}

void MatchStreams::remove(const Session& session) {
  streams_.erase(session.connection);
  std::erase_if(packets_, [&](const Packet& packet) { return packet.viewer == session.connection; });
  if (viewers_) viewers_->remove(session);
  context_.slow_clients.untrack_progress(session);
}

void MatchStreams::reveal() {
  revealed_ = true;
  for (Session* member : roster_.members()) {
    if (streams_.at(member->connection).stopped) start(*member);
    update(*member);
  }
}

bool MatchStreams::is_sent_rounds(const Session& session) const {
  const auto stream = streams_.find(session.connection);
  return stream != streams_.end() && stream->second.sent.has_value();
}

bool MatchStreams::is_lagging(const Session& session) const {
  const auto stream = streams_.find(session.connection);
  return stream != streams_.end() && stream->second.lagging;
}

void MatchStreams::notify_each(Session& session, std::vector<Value> messages) const {
  for (Value& message : messages) context_.outbox.notify(session, std::move(message));
}

}  // namespace myriad
