// For a game that draws its land in code.
#pragma once

#include "myriad/game.h"
#include "terrain/map_builder.h"
