// English for names, counts and places, in forms that read well aloud.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "client/view/presenter.h"

namespace myriad::cli {

using Strings = std::vector<std::string>;

// "holy_site" is "holy site".
std::string spaced(std::string_view name);
std::string plural(std::string_view noun);
// "1 worker", "3 workers".
std::string count_of(size_t count, std::string_view noun);
// Without the empty ones, and with "and 3 more" for those past the most.
std::string joined(Strings phrases, size_t most = SIZE_MAX, std::string_view separator = ", ");
// With a capital and a full stop.
std::string sentence(std::string text);

double length_of(const SceneVector& offset);
// "5 tiles north-east".
std::string map_bearing(const SceneVector& offset);
// "2.3 kilometres".
std::string space_distance(double length);
// "30 left, 5 up", in degrees.
std::string space_bearing(const SceneVector& offset, const Scene::Cockpit& cockpit);
// As it would be typed: "40.5,52".
std::string map_place(const SceneVector& at);

}  // namespace myriad::cli
