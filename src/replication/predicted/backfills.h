// A view may be cheap to predict whole, costly to predict in part, and too large to send in one packet. Such a viewer
// gets a second channel, with no budget, that sends all of it. That channel's packets are queued, and go out in
// fragments as the viewer's budget allows. When the queue is empty, the second channel replaces the first.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "protocol/world/backfill.h"
#include "replication/predicted/viewer_channel.h"

namespace myriad {

using LiveChannels = std::map<ViewerId, std::unique_ptr<ViewerChannel>>;

class Backfills {
 public:
  explicit Backfills(DeliveryContext& context) : context_(context) {}

  size_t size() const { return backfills_.size(); }
  // Measuring or sending.
  bool is_under_way(ViewerId viewer) const { return backfills_.contains(viewer); }
  bool is_sending(ViewerId viewer) const;
  // What the viewer's stream should leave for fragments.
  int64_t reserved_bytes(const ViewerChannel& live) const;

  // The second channels. The caller gives them each tick as it does the live ones, but does not finish their packets.
  template <class Visit>
  void each_channel(Visit visit) {
    for (auto& entry : backfills_) visit(*entry.second.channel);
  }
  void set_view(ViewerId viewer, const std::vector<RegionKey>& wanted);
  void remove(ViewerId viewer);

  // Call once the live channels' packets are finished. It may replace some of those channels.
  void finish_tick(LiveChannels& channels, std::vector<Packet>& packets);

 private:
  struct Backfill {
    std::unique_ptr<ViewerChannel> channel;
    Tick began = 0;
    bool sending = false;  // Until then it is a dry run.
    int64_t dry_run_bytes = 0;
    protocol::FrameQueue queue = {};
  };

  void begin(const ViewerChannel& live, ViewerChannel::Role role);
  void give_up(ViewerId viewer, Tick seconds_until_retry);
  void begin_those_due(LiveChannels& channels, std::vector<Packet>& packets);
  bool needs_one(const ViewerChannel& live) const;
  bool is_worth_sending(const Backfill& backfill, const ViewerChannel& live) const;
  int64_t bytes_for_fragments(const Backfill& backfill, const ViewerChannel& live) const;
  void advance(Backfill& backfill, std::unique_ptr<ViewerChannel>& live, std::vector<Packet>& packets);

  DeliveryContext& context_;
  std::map<ViewerId, Backfill> backfills_;
  std::map<ViewerId, Tick> retry_at_;
};

}  // namespace myriad
