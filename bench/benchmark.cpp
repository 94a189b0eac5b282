#include "benchmark.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

namespace myriad::bench {
namespace {

std::string rounded(double value) {
  return std::abs(value) < 1000 ? fmt::format("{:.4g}", value) : fmt::format("{:.0f}", value);
}

}  // namespace

std::string as_text(const std::string& name, const Report& report) {
  std::string text =
      fmt::format("{}, in {}\n  Myriad: {}\n  {}: {}\n  ratio: {} (above 1: Myriad is better)\n", name, report.unit,
                  rounded(report.ours), report.peer_name, rounded(report.peer), rounded(report.ratio));
  for (const auto& [label, value] : report.figures) text += fmt::format("  {}: {}\n", label, rounded(value));
  for (const Case& one : report.cases) {
    text += one.name + "\n";
    for (const auto& [label, value] : one.figures) text += fmt::format("  {}: {}\n", label, rounded(value));
  }
  return text;
}

std::string as_json(const std::string& name, const Report& report) {
  nlohmann::ordered_json json{{"name", name},        {"ours", report.ours},   {"peer", report.peer},
                              {"unit", report.unit}, {"ratio", report.ratio}, {"peer_name", report.peer_name}};
  for (const auto& [label, value] : report.figures) json[label] = value;
  for (const Case& one : report.cases) {
    nlohmann::ordered_json entry{{"name", one.name}};
    for (const auto& [label, value] : one.figures) entry[label] = value;
    json["cases"].push_back(entry);
  }
  return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

double cpu_seconds_of(const std::function<void()>& work) {
  const double start = cpu_seconds();
  work();
  return cpu_seconds() - start;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::vector<double> interleaved_medians(int trials, const std::vector<std::function<void()>>& contestants) {
  std::vector<std::vector<double>> times(contestants.size());
  for (int trial = 0; trial < trials; ++trial) {
    for (size_t index = 0; index < contestants.size(); ++index) {
      times[index].push_back(cpu_seconds_of(contestants[index]));
    }
  }
  std::vector<double> medians(times.size());
  std::transform(times.begin(), times.end(), medians.begin(), median);
  return medians;
}

}  // namespace myriad::bench
