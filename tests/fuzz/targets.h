// Every parser that we wrote, each with inputs that it accepts.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace myriad::testing {

struct FuzzTarget {
  const char* name;
  int quick_runs;
  std::function<std::vector<std::string>()> seeds;
  // Whether the input was accepted; what is accepted is also used. It may throw a Refusal, and nothing else.
  std::function<bool(const std::string&)> run;
};

const std::vector<FuzzTarget>& fuzz_targets();
std::vector<FuzzTarget> match_fuzz_targets();
std::vector<FuzzTarget> job_fuzz_targets();
std::vector<FuzzTarget> cluster_fuzz_targets();

}  // namespace myriad::testing
