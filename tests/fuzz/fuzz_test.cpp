// A few seconds in all, as a test. For a longer search of one target or all, best in the asan build:
//
//   MYRIAD_FUZZ_SECONDS=600 MYRIAD_FUZZ_SEED=7 build/asan/fuzz_tests --gtest_filter='*/tmx'
//
// MYRIAD_FUZZ_KEEP=FILE writes each input there before it runs, so that the one which crashes is left behind.
#include <gtest/gtest.h>

#include <chrono>
#include <cstdlib>
#include <fstream>

#include "base/refusal.h"
#include "mutator.h"
#include "targets.h"

namespace myriad::testing {

void PrintTo(const FuzzTarget& target, std::ostream* out) { *out << target.name; }

namespace {

constexpr size_t most_in_corpus = 256;

uint64_t number_from_environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoull(text, nullptr, 10) : 0;
}

bool accepts(const FuzzTarget& target, const std::string& input) {
  if (const char* file = std::getenv("MYRIAD_FUZZ_KEEP")) std::ofstream(file, std::ios::binary) << input;
  try {
    return target.run(input);
  } catch (const Refusal& refusal) {
    EXPECT_STRNE(refusal.what(), "");
    return false;
  }
}

class Fuzz : public ::testing::TestWithParam<FuzzTarget> {};

TEST_P(Fuzz, DamagedInputIsRefusedOrUsedSafely) {
  const FuzzTarget& target = GetParam();
  std::vector<std::string> corpus = target.seeds();
  const size_t seeds = corpus.size();
  for (const std::string& seed : corpus) ASSERT_TRUE(target.run(seed)) << seed.substr(0, 200);

  Mutator mutator(number_from_environment("MYRIAD_FUZZ_SEED"));
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::seconds(number_from_environment("MYRIAD_FUZZ_SECONDS"));
  int64_t runs = 0;
  int64_t accepted = 0;
  for (; (runs < target.quick_runs || std::chrono::steady_clock::now() < end) && !HasFailure(); ++runs) {
    std::string input = mutator.mutant(corpus);
    if (!accepts(target, input)) continue;
    ++accepted;
    // What is accepted is damaged further, which reaches deeper than starting from the seeds each time.
    const size_t slot = corpus.size() < most_in_corpus ? corpus.size() : seeds + mutator.below(corpus.size() - seeds);
    corpus.resize(std::max(corpus.size(), slot + 1));
    corpus[slot] = std::move(input);
  }
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, runs);
  std::cout << target.name << ": " << runs << " inputs, " << accepted << " accepted\n";
}

INSTANTIATE_TEST_SUITE_P(Parsers, Fuzz, ::testing::ValuesIn(fuzz_targets()), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Matches, Fuzz, ::testing::ValuesIn(match_fuzz_targets()), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Jobs, Fuzz, ::testing::ValuesIn(job_fuzz_targets()), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Cluster, Fuzz, ::testing::ValuesIn(cluster_fuzz_targets()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace myriad::testing
