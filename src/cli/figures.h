// What a command reports: a table for people, or one JSON object.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace myriad::cli {

// Names and words are written as they are, so they must need no escaping.
using Figures = std::vector<std::pair<std::string, std::variant<uint64_t, double, std::string>>>;

void print_figures(const Figures& figures, bool json);

double in_tiles(int32_t steps);

// The most memory that this process has held.
double peak_megabytes();

// Both are zero for no samples.
double mean_of(const std::vector<double>& samples);
double percentile_of(std::vector<double> samples, double share);

}  // namespace myriad::cli
