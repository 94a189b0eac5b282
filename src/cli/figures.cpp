#include "cli/figures.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "myriad/fixed/point.h"

namespace myriad::cli {

void print_figures(const Figures& figures, bool json) {
  std::string text;
  for (const auto& [name, figure] : figures) {
    std::string value;
    if (const auto* count = std::get_if<uint64_t>(&figure)) value = std::to_string(*count);
    if (const auto* measure = std::get_if<double>(&figure)) value = fmt::format("{:.3f}", *measure);
    if (const auto* word = std::get_if<std::string>(&figure)) value = json ? '"' + *word + '"' : *word;
    text += json ? fmt::format("{}\"{}\":{}", text.empty() ? "" : ",", name, value)
                 : fmt::format("{:<26}{}\n", name, value);
  }
  fmt::print("{}", json ? "{" + text + "}\n" : text);
}

double in_tiles(int32_t steps) { return static_cast<double>(steps) / steps_per_tile; }

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

double mean_of(const std::vector<double>& samples) {
  return samples.empty() ? 0
                         : std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

double percentile_of(std::vector<double> samples, double share) {
  if (samples.empty()) return 0;
  std::ranges::sort(samples);
  return samples[static_cast<size_t>(std::ceil(share * static_cast<double>(samples.size()))) - 1];
}

}  // namespace myriad::cli
