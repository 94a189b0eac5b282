// For the rules of a game in three dimensions: bodies, the sky, flight and collisions.
#pragma once

#include "myriad/rules.h"
#include "sim/space/physics.h"
