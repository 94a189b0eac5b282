// The codes by which rooms are joined.
#pragma once

#include <string>
#include <string_view>

#include "server/refused.h"

namespace myriad {

std::string random_room_code();
// Case and surrounding spaces do not matter.
std::string normal_room_code(std::string_view typed);
protocol::Refused no_such_room(std::string_view code);

}  // namespace myriad
