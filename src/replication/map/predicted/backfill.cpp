#include "replication/map/predicted/backfill.h"

#include <algorithm>

namespace myriad {
namespace {

constexpr int64_t most_seconds = 60;
constexpr int64_t seconds_to_judge_updates = 2;

// In sixteenths of the budget.
constexpr int64_t costliest_updates = 6;
constexpr int64_t fullest_with_a_fragment = 14;
// Any fuller, and the first costly tick would start another backfill.
constexpr int64_t fullest_at_takeover = 11;

}  // namespace

void Backfill::add(PacketBody packet) {
  ++ticks_;
  update_bytes_ += bytes_for(packet.bits.size_bits() - packet.stats.view_bits);
  queue_.add_frame(packet.bits.take());
}

bool Backfill::is_hopeless(const Budget& budget) const {
  const int64_t ticks_left = most_seconds * ticks_per_second_ - ticks_;
  const int64_t sendable = budget.sixteenths(fullest_with_a_fragment) / budget.ticks() * ticks_left;
  const int64_t mean_update = update_bytes_ / std::max(ticks_, seconds_to_judge_updates * ticks_per_second_);
  return std::ssize(queue_) > std::min<int64_t>(sendable, protocol::most_backfill_bytes) ||
         mean_update > budget.sixteenths(costliest_updates) / budget.ticks();
}

std::optional<protocol::BackfillFragment> Backfill::next_fragment(const Budget& budget) {
  using Step = protocol::BackfillFragment::Step;
  // An even share, so that the stream is never left without room.
  const int64_t share = (budget.left_of(fullest_with_a_fragment) + budget.spent(Budget::fragments)) / budget.ticks();
  const int64_t room = std::min(share, budget.left_of(fullest_with_a_fragment)) - frame_overhead_bytes;
  if (room <= 0) return std::nullopt;
  std::string bytes = queue_.take_bytes(static_cast<size_t>(room));
  const bool is_level = queue_.size() == 0 && budget.left_of(fullest_at_takeover) >= 0;
  return protocol::BackfillFragment{is_level ? Step::last : Step::more, std::move(bytes)};
}

}  // namespace myriad
