#include "replication/streamed/stream_delivery.h"

#include <algorithm>
#include <utility>

namespace myriad {
namespace {

constexpr size_t most_generated_chunks = 16'384;

}  // namespace

std::unique_ptr<StreamChannel> StreamDelivery::open(Player player, bool predicts_own) {
  SharedVision& shared = visions_.try_emplace(player, world_, samples_, player).first->second;
  ++shared.channels;
  return std::make_unique<StreamChannel>(StreamChannel::Sources{world_, generated_, samples_, shared.vision}, player,
                                         fog_, predicts_own);
}

void StreamDelivery::close(std::unique_ptr<StreamChannel> channel) {
  if (!channel) return;
  const Player player = channel->player();
  channel.reset();
  if (--visions_.at(player).channels == 0) visions_.erase(player);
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
    if (is_for_an_entity && is_service(message.sender) && visions_.contains(player_of(message.sender)))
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

const TickNews& StreamDelivery::update() {
  news_ = {};
  if (!visions_.empty()) gather_news();
  terrain_revision_ = world_.terrain().revision();
  generated_.trim(most_generated_chunks);

  std::vector<Vision*> all;
  all.reserve(visions_.size());
  for (auto& entry : visions_) all.push_back(&entry.second.vision);
  world_.parallel().for_each(all.size(), [&](size_t index, size_t /*thread*/) { all[index]->find_eyes(); });
  for (Vision* vision : all) vision->watch_regions();
  samples_.update(news_.has_new_settings);
  world_.parallel().for_each(all.size(), [&](size_t index, size_t /*thread*/) { all[index]->look(); });
  return news_;
}

}  // namespace myriad
