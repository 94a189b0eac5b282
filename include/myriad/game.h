// For the rest of a game: its table of parts, its new worlds, its commands and its scripted players.
#pragma once

#include "myriad/service.h"
#include "sim/genesis.h"
#include "sim/referee.h"
#include "sim/script.h"
