#include "server/gateway/speed_notifier.h"

#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "sim/simulation.h"

namespace myriad {

SpeedNotifier::SpeedNotifier(const SessionContext& context, const Simulation& world)
    : context_(context),
      world_(world),
      dilation_(context.clock.now(), context.game.ticks_per_second),
      percent_sent_(context.sessions, 100) {}

void SpeedNotifier::pause(std::string_view cause) {
  pause_cause_ = cause;
  log_event(LogLevel::warning, "the world is paused", {{"tick", world_.tick()}, {"cause", cause}});
}

void SpeedNotifier::after_tick() {
  if (!std::exchange(pause_cause_, {}).empty()) {
    log_event(LogLevel::info, "the world is running again", {{"tick", world_.tick()}});
    dilation_.restart(context_.clock.now());
  } else if (dilation_.count_tick(context_.clock.now())) {
    log_event(dilation_.percent() == 100 ? LogLevel::info : LogLevel::warning, "speed changed",
              {{"percent", dilation_.percent()}});
  } else {
    return;
  }
  notify_all();
}

void SpeedNotifier::notify_all() {
  for (Session& session : context_.sessions.all()) {
    if (session.is_relayed()) continue;
    // A login may be waiting for the same disk, or tick, as the world.
    const bool held_up = is_paused() && session.awaits_welcome();
    if (session.is_welcomed() || held_up || percent_sent_[session] == 0) notify(session);
  }
}

void SpeedNotifier::notify_welcomed(Session& session) {
  percent_sent_[session] = 100;
  notify(session);
}

void SpeedNotifier::notify(Session& session) {
  const bool paused = is_paused() && (session.host == nullptr || !session.host->has_own_clock());
  const uint8_t percent = paused ? 0 : dilation_.percent();
  const uint8_t before = std::exchange(percent_sent_[session], percent);
  if (percent == before) return;
  context_.outbox.notify(session, Value::of(protocol::Dilation{percent}));
  const auto announce = [&](std::string text) {
    context_.outbox.notify(session, Value::of(protocol::Announcement{std::move(text)}));
  };
  if (paused) announce(fmt::format("The world is paused: {}. It will go on from where it stopped.", pause_cause_));
  if (before == 0 && !is_paused()) announce("The world is running again.");
}

}  // namespace myriad
