// Chooses how exact one viewer's positions are: finer while little moves, and coarser while its budget is short.
#pragma once

#include <algorithm>
#include <cstddef>

#include "protocol/stream/track.h"

namespace myriad {

class PrecisionControl {
 public:
  protocol::Precision precision() const {
    const bool is_quiet = movers_ <= most_movers_followed && shortage_ == 0;
    return {is_quiet ? protocol::Precision::finest : std::max(protocol::Precision::usual, shortage_)};
  }

  // Call on each tick, before `precision`.
  void count_movers(size_t movers) { movers_ = std::max(movers, movers_ * 7 / 8); }
  // Call after each tick, with what its changes took and what they may take on average.
  void count_bits(size_t bits, size_t share, bool was_cut) {
    mean_bits_ = (3 * mean_bits_ + bits) / 4;
    if (++ticks_held_ < (was_cut || mean_bits_ > share ? ticks_to_coarsen : ticks_to_refine)) return;
    if (was_cut || mean_bits_ > share) {
      shortage_ = std::min<uint8_t>(precision().level + 1, protocol::Precision::coarsest);
    } else if (shortage_ > 0 && mean_bits_ < share * 2 / 3) {
      --shortage_;
    }
    ticks_held_ = 0;
  }

 private:
  static constexpr size_t most_movers_followed = 40;
  static constexpr uint32_t ticks_to_coarsen = 3;
  static constexpr uint32_t ticks_to_refine = 5;

  size_t movers_ = 0;
  size_t mean_bits_ = 0;
  uint8_t shortage_ = 0;  // The finest level that the budget allows.
  uint32_t ticks_held_ = 0;
};

}  // namespace myriad
