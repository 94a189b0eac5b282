#include "fixed.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "myriad/fixed/angle.h"
#include "myriad/fixed/fixed.h"
#include "myriad/fixed/random.h"

#ifdef MYRIAD_LIBFIXMATH_SOURCE
// Compiled here, so that it has our flags and can be inlined. Its caches only slow it on inputs that do not repeat.
#define FIXMATH_NO_CACHE
// NOLINTBEGIN(bugprone-suspicious-include)
#include <libfixmath/fix16.c>
#include <libfixmath/fix16_sqrt.c>
#include <libfixmath/fix16_trig.c>
// NOLINTEND(bugprone-suspicious-include)
#define MYRIAD_LIBFIXMATH_BUILD "compiled from Debian's source with our flags, free to be inlined"
#else
#include <libfixmath/fix16.h>
#define MYRIAD_LIBFIXMATH_BUILD "Debian's unoptimised library, which flatters the ratios"
#endif

namespace myriad::bench {
namespace {

struct Operands {
  Fixed a;
  Fixed b;
};

// Of both signs and under `most`. There are too many for a branch predictor to learn. `b` is never near zero.
std::vector<Operands> operands(int32_t most) {
  Random random(1, most);
  const auto draw = [&] { return Fixed{random.between(-most * Fixed::raw_one, most * Fixed::raw_one)}; };
  std::vector<Operands> all;
  while (all.size() < 65536) {
    const Operands next{draw(), draw()};
    if (abs(next.b) > Fixed::ratio(1, 8)) all.push_back(next);
  }
  return all;
}

struct Result {
  std::string name;
  double ours_ns = 0;
  double peer_ns = 0;
  double ours_error_steps = 0;
  double peer_error_steps = 0;
};

template <class Ours, class Peer>
Result compare(const Options& options, std::string name, const std::vector<Operands>& inputs, Ours ours, Peer peer,
               double (*exact)(double, double)) {
  const int rounds = options.brief ? 2 : 10;
  const auto timed = [&](auto operation) {
    return [&, operation] {
      // The volatile store keeps each operation separate: neither dropped nor vectorised.
      [[maybe_unused]] volatile int32_t sink = 0;
      for (int round = 0; round < rounds; ++round) {
        for (const auto& [a, b] : inputs) sink = operation(a, b);
      }
    };
  };
  const auto greatest_error = [&](auto operation) {
    constexpr double one = Fixed::raw_one;
    double greatest = 0;
    for (const auto& [a, b] : inputs)
      greatest = std::max(greatest, std::abs(operation(a, b) - one * exact(a.raw / one, b.raw / one)));
    return greatest;
  };
  const std::vector<double> seconds = interleaved_medians(options.brief ? 5 : 15, {timed(ours), timed(peer)});
  const double to_ns = 1e9 / (rounds * static_cast<double>(inputs.size()));
  return {std::move(name), seconds[0] * to_ns, seconds[1] * to_ns, greatest_error(ours), greatest_error(peer)};
}

}  // namespace

// Angles are radians on both sides, so ours pays for converting them.
Report fixed_point(const Options& options) {
  std::vector<Operands> positive = operands(30000);
  for (Operands& pair : positive) pair.a = abs(pair.a);
  const std::vector<Result> results{
      compare(
          options, "multiply", operands(180), [](Fixed a, Fixed b) { return (a * b).raw; },
          [](Fixed a, Fixed b) { return fix16_mul(a.raw, b.raw); }, [](double a, double b) { return a * b; }),
      compare(
          options, "divide", operands(1000), [](Fixed a, Fixed b) { return (a / b).raw; },
          [](Fixed a, Fixed b) { return fix16_div(a.raw, b.raw); }, [](double a, double b) { return a / b; }),
      compare(
          options, "sqrt", positive, [](Fixed a, Fixed) { return sqrt(a).raw; },
          [](Fixed a, Fixed) { return fix16_sqrt(a.raw); }, [](double a, double) { return std::sqrt(a); }),
      compare(
          options, "sine", operands(3), [](Fixed a, Fixed) { return sin(Angle::from_radians(a)).raw; },
          [](Fixed a, Fixed) { return fix16_sin(a.raw); }, [](double a, double) { return std::sin(a); }),
      compare(
          options, "atan2", operands(1000), [](Fixed a, Fixed b) { return atan2(a, b).radians().raw; },
          [](Fixed a, Fixed b) { return fix16_atan2(a.raw, b.raw); },
          [](double a, double b) { return std::atan2(a, b); }),
  };

  Report report{.peer_name = "libfixmath: " MYRIAD_LIBFIXMATH_BUILD,
                .unit = "ns per operation, geometric mean",
                .ours = 1,
                .peer = 1};
  const double share = 1 / static_cast<double>(results.size());
  for (const Result& result : results) {
    report.ours *= std::pow(result.ours_ns, share);
    report.peer *= std::pow(result.peer_ns, share);
    report.cases.push_back({result.name,
                            {{"ours_ns", result.ours_ns},
                             {"peer_ns", result.peer_ns},
                             {"ratio", result.peer_ns / result.ours_ns},
                             {"ours_error_steps", result.ours_error_steps},
                             {"peer_error_steps", result.peer_error_steps}}});
  }
  report.ratio = report.peer / report.ours;
  return report;
}

}  // namespace myriad::bench
