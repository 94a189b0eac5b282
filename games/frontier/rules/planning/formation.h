// The shape that a group keeps on the move, and how a scattered one is divided so that each part can share a route.
#pragma once

#include <span>
#include <vector>

#include "frontier/rules/planning/directive.h"

namespace frontier {

// Rounds to the nearest half tile, which is cheap to send.
Point on_half_tile(Point at);
Point centre_of(std::span<const Member> members);

// Sets the leg's centre and scales: the group's own shape, drawn together on each axis that it is spread along.
void shape_formation(const Directive& directive, Leg& leg);

// Parts narrow enough that every member can see its part's route. Each is in order of id.
std::vector<std::vector<Member>> parties_of(std::vector<Member> members);

}  // namespace frontier
