// What every benchmark is given, and what it hands back.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace myriad::bench {

struct Options {
  bool brief = false;          // A few seconds, for CI.
  std::filesystem::path data;  // Real maps are in its `maps` folder, which may be absent.
  size_t players = 0;          // For `launch` and `haven`. Zero is their usual number.
};

using Figures = std::vector<std::pair<std::string, double>>;

struct Case {
  std::string name;
  Figures figures;
};

struct Report {
  std::string peer_name;
  std::string unit;
  double ours = 0;
  double peer = 0;
  double ratio = 0;      // Above 1 when ours is better.
  Figures figures = {};  // Further top-level numbers; each name carries its unit.
  std::vector<Case> cases = {};
};

std::string as_text(const std::string& name, const Report& report);
std::string as_json(const std::string& name, const Report& report);

// Processor time of the whole process, which other programs disturb far less than they do the clock.
double cpu_seconds();
double cpu_seconds_of(const std::function<void()>& work);
double median(std::vector<double> values);
// Runs the contestants in turn, `trials` times over, and returns the median processor seconds of each.
std::vector<double> interleaved_medians(int trials, const std::vector<std::function<void()>>& contestants);

}  // namespace myriad::bench
