// For computer players: their duties, the summary map and terrain analysis.
#pragma once

#include "ai/duty.h"
#include "ai/job.h"
#include "ai/siting.h"
#include "ai/summary_map.h"
#include "myriad/game.h"
