// For the rules of entities: state, queries and messages.
#pragma once

#include "fixed/angle.h"
#include "fixed/point.h"
#include "fixed/random.h"
#include "nav/footprint.h"
#include "schema/describe.h"
#include "sim/game/turn.h"
#include "sim/places/arrival.h"
