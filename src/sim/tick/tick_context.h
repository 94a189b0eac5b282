// What every rule of one tick may read, besides the regions.
#pragma once

#include <cstdint>
#include <span>

#include "myriad/detail/records.h"
#include "myriad/game.h"
#include "sim/mail/mail_filter.h"
#include "sim/places/places.h"
#include "sim/tick/predicted_view.h"

namespace myriad {

class Tracer;

// All that it points to lasts until the tick's commit.
struct TickContext {
  Tick tick = 0;
  uint64_t seed = 0;
  uint64_t id_key = 0;
  const void* settings = nullptr;
  const Records* records = nullptr;
  const Atlas* atlas = nullptr;
  std::span<const Relocation> relocations;
  Tracer* tracer = nullptr;
  const MailFilter* filter = nullptr;               // Null unless it has something to do.
  const PredictedViews* predicted_views = nullptr;  // Null if there are none.
};

}  // namespace myriad
