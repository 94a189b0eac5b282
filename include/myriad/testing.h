// For a game's tests: a world to fill, step and question, under any test framework.
#pragma once

#include "author/test_world.h"
#include "myriad/game.h"
