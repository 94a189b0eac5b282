// What Frontier's summary map sums.
#pragma once

#include <cstdint>

#include "frontier/rules/economy/building.h"
#include "frontier/rules/units/unit.h"
#include "myriad/ai.h"

namespace frontier {

// The root of health times damage a second, so that the stronger of two sums usually wins. A soldier has 40.
int32_t strength_of(const UnitType& type, int32_t health);
int32_t strength_of(const Settings& settings, const Unit& unit);
int32_t strength_of(const Settings& settings, const Building& building);

// Fighters and towers have strength, buildings other than walls are works, and what deposits hold is wealth.
Reading gauge(const Survey& survey, Found found);

}  // namespace frontier
