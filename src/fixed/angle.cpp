#include "myriad/fixed/angle.h"

namespace myriad::detail {
namespace {

// The series are summed at compile time, with 60 fraction bits.
using Precise = __int128_t;
constexpr int precise_bits = 60;
constexpr Precise half_pi = 0x1921fb54442d1847;
constexpr Precise intervals = 1024;

// Taylor's series.
constexpr Precise sine(Precise step) {
  const Precise radians = half_pi * step / intervals;
  const Precise squared = (radians * radians) >> precise_bits;
  Precise sum = 0;
  for (Precise term = radians, power = 1; term != 0; power += 2) {
    sum += term;
    term = -((term * squared) >> precise_bits) / ((power + 1) * (power + 2));
  }
  return sum;
}

// Euler's series, which gains at least a bit a term. In quarter turns.
constexpr Precise arctangent(Precise step) {
  const Precise hypotenuse_squared = intervals * intervals + step * step;
  Precise sum = 0;
  for (Precise term = ((step * intervals) << precise_bits) / hypotenuse_squared, even = 2; term != 0; even += 2) {
    sum += term;
    term = term * even * step * step / ((even + 1) * hypotenuse_squared);
  }
  return (sum << precise_bits) / half_pi;
}

constexpr Curve tabulate(Precise (*function)(Precise)) {
  Curve curve{};
  for (uint32_t step = 0; step <= intervals; ++step)
    curve[step] = static_cast<uint32_t>((function(step) + (1 << 29)) >> 30);
  curve.back() = curve[intervals];
  return curve;
}

}  // namespace

constinit const Curve sines = tabulate(sine);
constinit const Curve arctangents = tabulate(arctangent);

}  // namespace myriad::detail
