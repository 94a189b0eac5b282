// Runs a peer that is written in JavaScript.
#pragma once

#include <string>
#include <utility>

namespace myriad::bench {

// Gives a script in this folder a file of views, and returns the two figures that it replaces them with.
std::pair<double, double> measure_colyseus(const std::string& script_name, const std::string& views);

}  // namespace myriad::bench
