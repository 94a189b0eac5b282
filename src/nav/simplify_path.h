// Takes waypoints out of a route, since each one is sent to clients.
#pragma once

#include <cstdint>
#include <vector>

#include "nav/obstacles.h"

namespace myriad::nav {

// What it costs to test a straight line.
uint32_t line_work(Point from, Point to);

// Drops the points that a unit reaching `half` steps from its centre can pass by, and puts one in the place of two
// where that adds little length. New points lie on half tiles. The ends stay, and so does a leg that is not clear.
void simplify_path(Obstacles& obstacles, int32_t half, std::vector<Point>& points, uint32_t until_work, uint32_t& work);

}  // namespace myriad::nav
