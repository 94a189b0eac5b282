// What every handler and host of one gateway works with.
#pragma once

#include "server/session/outbox.h"

namespace myriad {

struct SessionContext {
  const Game& game;
  const Clock& clock;
  const Limits& limits;
  Metrics& metrics;
  SessionTable& sessions;
  Outbox& outbox;
};

}  // namespace myriad
