// Tells players how fast the world runs, and when it is paused.
#pragma once

#include <string>
#include <string_view>

#include "server/gateway/dilation_meter.h"
#include "server/session/session_context.h"

namespace myriad {

class SpeedNotifier {
 public:
  SpeedNotifier(const SessionContext& context, const Simulation& world);

  bool is_paused() const { return !pause_cause_.empty(); }
  // As a share of the proper speed.
  double speed() const { return is_paused() ? 0 : dilation_.percent() / 100.0; }

  // The next tick ends it.
  void pause(std::string_view cause);
  void after_tick();
  // Tells whoever has not yet been told the present speed.
  void notify_all();
  // After a welcome, from which a client assumes full speed.
  void notify_welcomed(Session& session);

 private:
  void notify(Session& session);

  SessionContext context_;
  const Simulation& world_;
  DilationMeter dilation_;
  std::string pause_cause_;  // Empty while the world runs.
  PerSession<uint8_t> percent_sent_;
};

}  // namespace myriad
