#include "replication/map/streamed/stream_delivery.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace myriad {
namespace {

constexpr size_t most_generated_chunks = 16'384;
constexpr Tick seconds_between_restarts = 5;

}  // namespace

void SharedStream::offer(const Budget& budget, int64_t sixteenths) {
  sixteenths_ = budget_ != nullptr ? std::min(sixteenths_, sixteenths) : sixteenths;
  if (budget_ == nullptr || budget.spent(Budget::fixed) < budget_->spent(Budget::fixed)) budget_ = &budget;
}

SharedStream& StreamDelivery::open(Player player, SharedStream::Use use) {
  Audience& audience = audiences_.try_emplace(player, world_, samples_, player).first->second;
  listed_.clear();
  const auto fresh = std::ranges::find_if(
      audience.streams, [&](const SharedStream& stream) { return !stream.has_begun_ && stream.use_ == use; });
  SharedStream& stream =
      fresh != audience.streams.end()
          ? *fresh
          : audience.streams.emplace_back(StreamChannel::Sources{world_, generated_, samples_, audience.vision}, player,
                                          fog_, use);
  ++stream.viewers_;
  return stream;
}

void StreamDelivery::close(SharedStream& stream) {
  if (--stream.viewers_ != 0) return;
  const auto audience = audiences_.find(stream.channel_.player());
  audience->second.streams.remove_if([&](const SharedStream& other) { return &other == &stream; });
  listed_.clear();
  if (audience->second.streams.empty()) audiences_.erase(audience);
}

void StreamDelivery::gather_news() {
  const Game& game = world_.game();
  for (const FarMessage& message : world_.far_messages_landed()) {
    news_.has_new_settings |= &message.body.type() == game.settings;
    bool is_for_an_entity = false;
    for (const Id to : message.to) {
      if (game.is_record(to)) news_.publishers.push_back(player_of(to));
      is_for_an_entity |= !is_service(to);
    }
    if (is_for_an_entity && is_service(message.sender) && audiences_.contains(player_of(message.sender)))
      news_.service_messages.push_back(&message);
  }
  std::ranges::sort(news_.publishers);
  std::ranges::stable_sort(news_.service_messages, {},
                           [](const FarMessage* message) { return player_of(message->sender); });
  std::optional<std::vector<ChunkKey>> edited = world_.terrain().changed_since(terrain_revision_);
  news_.any_chunk_may_be_edited = !edited;
  if (edited) news_.edited_chunks = std::move(*edited);
  std::ranges::sort(news_.edited_chunks);
}

// All in one go, while the player's part of the world is in the cache.
void StreamDelivery::write_packets_of(Audience& audience, std::vector<SharedStream*>& unfinished) {
  for (const SharedStream& stream : audience.streams) stream.channel_.prefetch();
  audience.vision.look();
  if (world_.tick() % (seconds_between_restarts * static_cast<Tick>(world_.game().ticks_per_second)) == 0) {
    choose_restarts(audience.streams, SharedStream::Use::alone);
    choose_restarts(audience.streams, SharedStream::Use::with_own_predicted);
  }
  for (SharedStream& stream : audience.streams) {
    stream.has_begun_ = true;
    stream.packet_ = stream.channel_.write(news_, *std::exchange(stream.budget_, nullptr), stream.sixteenths_);
    if (stream.channel_.needs_end_tick()) unfinished.push_back(&stream);
  }
}

// The oldest is most likely the player's own, and is left alone. A viewer starts again only to join at least half as
// many as it is with, so that is seldom.
void StreamDelivery::choose_restarts(std::list<SharedStream>& streams, SharedStream::Use use) {
  std::vector<SharedStream*> chosen;
  size_t viewers = 0;
  for (auto stream = streams.rbegin(); std::next(stream) != streams.rend(); ++stream) {
    if (stream->use_ != use) continue;
    if (viewers != 0 && stream->viewers_ > 2 * viewers) break;
    viewers += stream->viewers_;
    chosen.push_back(&*stream);
  }
  for (SharedStream* stream : chosen) stream->should_restart_ = chosen.size() > 1;
}

void StreamDelivery::write_packets() {
  news_ = {};
  if (!audiences_.empty()) gather_news();
  terrain_revision_ = world_.terrain().revision();
  generated_.trim(most_generated_chunks);
  samples_.begin_tick(news_.has_new_settings);
  if (listed_.empty()) {
    for (auto& entry : audiences_) listed_.push_back(&entry.second);
  }
  std::vector<std::vector<SharedStream*>> unfinished(world_.parallel().thread_count());
  world_.parallel().for_each(
      listed_.size(), [&](size_t index, size_t thread) { write_packets_of(*listed_[index], unfinished[thread]); });
  for (SharedStream* stream : unfinished | std::views::join) stream->channel_.end_tick();
}

}  // namespace myriad
