// For each player's services, such as a planner or a ledger.
#pragma once

#include "myriad/rules.h"
#include "sim/game/service_turn.h"
