// Flow control, for every host. A client that falls behind has its stream stopped, and gets the whole state again once
// it has caught up. One whose send queue never drains is disconnected.
//
// A stream is judged by its send queue. A lockstep stream is too thin to fill one, so it is judged by the ticks that
// its client reports having played.
#pragma once

#include <cstdint>

#include "server/session/session_context.h"

namespace myriad {

class SlowClients {
 public:
  static constexpr Tick most_seconds_behind = 15;

  struct Progress {
    Tick sent = 0;
    Tick played = 0;
    bool stopped = false;
  };

  SlowClients(const SessionContext& context, const net::Network& network)
      : context_(context), network_(network), backlogs_(context.sessions), progress_(context.sessions) {}

  // Call once a tick, and once a second while the world is paused.
  void check_send_queues();

  // The session has been sent the state as of this tick. Its stream is judged by its reports until `untrack_progress`.
  void track_progress(const Session& session, Tick tick) { progress_[session] = {tick, tick}; }
  void untrack_progress(const Session& session) { progress_.erase(session); }
  // These two are for a session that is tracked. Call `before_sending` ahead of each tick: it may stop the stream.
  Progress progress_of(const Session& session) { return progress_[session]; }
  void before_sending(const Session& session, Tick tick);
  // A report from a session that is not tracked is ignored.
  void report_progress(Session& session, Tick played);

 private:
  // The queue has been over the limit since this time, when it held this much.
  struct Backlog {
    Clock::Time since{};
    uint64_t bytes = 0;
  };

  void check_send_queue(Session& session, uint64_t queued_bytes);
  bool is_stream_judged_by_queue(const Session& session);
  Tick ticks_in(Tick seconds) const { return seconds * static_cast<Tick>(context_.game.ticks_per_second); }

  SessionContext context_;
  const net::Network& network_;
  PerSession<Backlog> backlogs_;
  PerSession<Progress> progress_;
};

}  // namespace myriad
