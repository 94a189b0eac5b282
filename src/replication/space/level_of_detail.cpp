#include "replication/space/level_of_detail.h"

#include <cmath>
#include <numbers>

namespace myriad {

namespace {

// For position, and as much again for the turning of a body's rim.
constexpr double pixels_allowed = 0.9;

}  // namespace

LevelOfDetail::LevelOfDetail(const StreamRates& rates, uint32_t ticks_per_second)
    : rates_(rates), ticks_per_second_(ticks_per_second) {
  set_viewports({});
}

void LevelOfDetail::set_viewports(const protocol::Viewports& viewports) {
  const double fastest = rates_.fastest;
  const double slowest = std::min(rates_.slowest, rates_.fastest);
  const size_t count = viewports.slices.size();
  slices_.clear();
  for (size_t slice = 0; slice < count; ++slice) {
    const double depth = count == 1 ? 0 : static_cast<double>(slice) / static_cast<double>(count - 1);
    const double ticks = ticks_per_second_ / (fastest * std::pow(slowest / fastest, depth));
    // Rounded so that no slice is faster than the operator's fastest, or the last faster than the slowest.
    const double whole = slice == 0 || slice + 1 == count ? std::ceil(ticks - 1e-9) : std::round(ticks);
    const auto interval = static_cast<uint16_t>(std::max(whole, slice == 0 ? 1.0 : slices_.back().interval_ticks));
    slices_.push_back({metres(viewports.slices[slice].far), interval});
  }
  const double pixel = 2 * std::tan(viewports.degrees * std::numbers::pi / 360) / viewports.lines;
  tolerance_per_length_ = static_cast<int64_t>(pixels_allowed * pixel * unit_one);
}

}  // namespace myriad
