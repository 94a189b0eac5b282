// Tells players how fast the world runs, and when it stands still.
#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "server/gateway/gateway.h"

namespace myriad {

void Gateway::note_pause(std::string_view cause) {
  if (!pause_cause_.empty()) return;
  pause_cause_ = cause;
  log_event(LogLevel::warning, "the world is paused", {{"tick", world().tick()}, {"cause", cause}});
  keep_house();
}

void Gateway::measure_speed() {
  if (!std::exchange(pause_cause_, {}).empty()) {
    log_event(LogLevel::info, "the world is running again", {{"tick", world().tick()}});
    dilation_.restart(clock_.now());
  } else if (dilation_.count_tick(clock_.now())) {
    log_event(dilation_.percent() == 100 ? LogLevel::info : LogLevel::warning, "speed changed",
              {{"percent", dilation_.percent()}});
  } else {
    return;
  }
  tell_everyone_the_speed();
}

void Gateway::tell_everyone_the_speed() {
  for (auto& [connection, session] : sessions_) {
    // A login may be waiting for the very disk, or tick, that the world is.
    const bool held_up = !pause_cause_.empty() && session.is_waiting();
    if (session.is_welcomed() || held_up || session.percent_told == 0) tell_speed(session);
  }
}

void Gateway::tell_speed(Session& session) {
  // Matches go on without the world.
  const bool paused = !pause_cause_.empty() && lobby_.room_of(session.connection) == nullptr;
  const uint8_t percent = paused ? 0 : dilation_.percent();
  const uint8_t told = std::exchange(session.percent_told, percent);
  if (percent == told) return;
  reply(session, 0, Value::of(protocol::Dilation{percent}));
  const auto announce = [&](std::string text) {
    reply(session, 0, Value::of(protocol::Announcement{std::move(text)}));
  };
  if (paused) announce(fmt::format("The world is paused: {}. It will go on from where it stopped.", pause_cause_));
  if (told == 0 && pause_cause_.empty()) announce("The world is running again.");
}

}  // namespace myriad
