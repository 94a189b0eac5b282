// Whose rule each thread is in, so that a crash can be traced to an entity or a service.
#pragma once

#include "myriad/schema/state.h"

namespace myriad::detail {

inline constinit thread_local Id rule_running = Id::none;

}  // namespace myriad::detail
