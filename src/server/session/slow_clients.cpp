#include "server/session/slow_clients.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/logging.h"

namespace myriad {
namespace {

// A queue over the limit gets this long to shrink, so that one large packet on a healthy link does no harm.
constexpr std::chrono::seconds backlog_grace{2};

}  // namespace

void SlowClients::check_send_queues() {
  uint64_t queued_bytes = 0;
  size_t behind = 0;
  for (Session& session : context_.sessions.all()) {
    if (session.is_relayed()) continue;
    const uint64_t queued = network_.traffic(session.connection).bytes_queued;
    queued_bytes += queued;
    if (session.is_welcomed()) check_send_queue(session, queued);
    if (session.stage == Session::Stage::behind) ++behind;
  }
  context_.metrics.set(Metrics::Level::queued_bytes, static_cast<double>(queued_bytes));
  context_.metrics.set(Metrics::Level::clients_behind, static_cast<double>(behind));
}

void SlowClients::check_send_queue(Session& session, uint64_t queued_bytes) {
  const Limits& limits = context_.limits;
  const Clock::Time now = context_.clock.now();
  const Backlog* backlog = backlogs_.find(session);
  if (session.stage == Session::Stage::behind) {
    if (queued_bytes == 0) {
      context_.metrics.add(Metrics::Count::catch_ups);
      session.stage = Session::Stage::playing;
      backlogs_.erase(session);
      if (is_stream_judged_by_queue(session)) session.host->start_stream(session);
    } else if (now - backlog->since > std::chrono::seconds(limits.seconds_behind)) {
      context_.outbox.close(session, fmt::format("too slow: behind for more than {} s", limits.seconds_behind));
    }
  } else if (queued_bytes <= limits.behind_bytes) {
    if (backlog != nullptr) backlogs_.erase(session);
  } else if (backlog == nullptr || now - backlog->since >= backlog_grace) {
    if (backlog != nullptr && queued_bytes >= backlog->bytes) {
      log_event(LogLevel::info, "client fell behind",
                {{"player", session.player}, {"connection", session.connection}, {"queued_bytes", queued_bytes}});
      session.stage = Session::Stage::behind;
      if (is_stream_judged_by_queue(session)) session.host->stop_stream(session);
    }
    backlogs_[session] = {now, queued_bytes};
  }
}

// A JSON session has no stream: it asks for what it sees.
bool SlowClients::is_stream_judged_by_queue(const Session& session) {
  return session.host != nullptr && !session.json && progress_.find(session) == nullptr;
}

void SlowClients::before_sending(const Session& session, Tick tick) {
  Progress& progress = progress_[session];
  if (progress.stopped) return;
  if (tick - progress.played > ticks_in(most_seconds_behind)) {
    progress.stopped = true;
    session.host->stop_stream(session);
  } else {
    progress.sent = tick;
  }
}

void SlowClients::report_progress(Session& session, Tick played) {
  Progress* progress = progress_.find(session);
  if (progress == nullptr) return;
  progress->played = std::clamp(played, progress->played, progress->sent);
  // Clients report once a second, so one that has played everything may never report the last tick.
  if (!progress->stopped || progress->played + ticks_in(1) <= progress->sent) return;
  context_.metrics.add(Metrics::Count::catch_ups);
  session.host->start_stream(session);
}

}  // namespace myriad
