#include "sim/query/scan.h"

#ifndef HWY_TARGET_INCLUDE
#include <array>

namespace myriad {
namespace {

// The positions of each byte's set bits. Highway's own compress copies its table onto the stack on every call.
constexpr auto lanes_by_mask = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (size_t mask = 0; mask < table.size(); ++mask) {
    for (uint8_t lane = 0, count = 0; lane < 8; ++lane) {
      if ((mask >> lane & 1U) != 0) table[mask][count++] = lane;
    }
  }
  return table;
}();

}  // namespace
}  // namespace myriad
#endif

#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/query/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace myriad::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

size_t scan_lanes(const Scan& request, uint32_t* matches) {  // NOLINT(misc-use-internal-linkage)
  // A copy, or every match that is written would have it read again.
  const Scan scan = request;
  const hn::CappedTag<int32_t, HWY_TARGET == HWY_AVX3 ? 16 : 8> lanes;
  const auto width = static_cast<int32_t>(hn::Lanes(lanes));
  const auto x = hn::Set(lanes, scan.centre.x);
  const auto y = hn::Set(lanes, scan.centre.y);
  const auto beyond = hn::Set(lanes, scan.radius * scan.radius + 1);
  const auto excluded = hn::Set(lanes, scan.excluded_tag);
  const auto ramp = hn::Iota(lanes, 0);
  auto* out = reinterpret_cast<int32_t*>(matches);
  size_t count = 0;
  const uint32_t* cell = scan.first_cell;
  for (uint32_t row = 0; row < scan.rows; ++row, cell += scan.cells_per_row) {
    const auto end = static_cast<int32_t>(cell[scan.columns]);
    auto at = static_cast<int32_t>(cell[0]);
    // Even an empty row takes one pass: that is cheaper than a branch nobody can predict.
    do {
      const auto indices = hn::Add(ramp, hn::Set(lanes, at));
      const auto dx = hn::Sub(hn::LoadU(lanes, scan.xs + at), x);
      const auto dy = hn::Sub(hn::LoadU(lanes, scan.ys + at), y);
      const auto inside =
          hn::And(hn::Lt(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), beyond), hn::Lt(indices, hn::Set(lanes, end)));
      const auto wanted = hn::AndNot(hn::Eq(hn::LoadU(lanes, scan.tags + at), excluded), inside);
#if HWY_TARGET == HWY_AVX3
      hn::StoreU(hn::Compress(indices, wanted), lanes, out + count);
      count += hn::CountTrue(lanes, wanted);
#else
      const hn::Rebind<uint8_t, decltype(lanes)> bytes;
      std::array<uint8_t, 8> mask{};
      hn::StoreMaskBits(lanes, wanted, mask.data());
      const uint8_t bits = mask[0];
      const auto set_lanes = hn::PromoteTo(lanes, hn::LoadU(bytes, lanes_by_mask[bits].data()));
      hn::StoreU(hn::Add(set_lanes, hn::Set(lanes, at)), lanes, out + count);
      count += hwy::PopCount(bits);
#endif
      at += width;
    } while (at < end);
  }
  return count;
}

}  // namespace myriad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace myriad {

HWY_EXPORT(scan_lanes);

size_t scan_circle(const Scan& scan, uint32_t* matches) { return HWY_DYNAMIC_DISPATCH(scan_lanes)(scan, matches); }

}  // namespace myriad
#endif
