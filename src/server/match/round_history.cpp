#include "server/match/round_history.h"

#include <algorithm>

namespace myriad {

void RoundHistory::add_checkpoint(protocol::Keyframe checkpoint) {
  checkpoints_.push_back(std::move(checkpoint));
  // Strictly, since the round that leads to the oldest tick kept has yet to be sent.
  while (checkpoints_.size() > 1 && checkpoints_[1].tick + ticks_kept_ < checkpoints_.back().tick) {
    rounds_.erase(rounds_.begin(),
                  rounds_.begin() + static_cast<ptrdiff_t>(checkpoints_[1].tick - checkpoints_[0].tick));
    checkpoints_.pop_front();
  }
}

const protocol::Keyframe* RoundHistory::checkpoint_for(Tick tick) const {
  const auto after = std::ranges::upper_bound(checkpoints_, tick, {}, &protocol::Keyframe::tick);
  return after == checkpoints_.begin() ? nullptr : &*(after - 1);
}

}  // namespace myriad
