// The regions that one client predicts. It brings them into line with those that the viewer wants, writes those
// changes, and keeps the channel's subscriptions up to date.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "replication/map/predicted/shared_encodings.h"

namespace myriad {

// Every list of regions here is in ascending order, unless it says otherwise.
class KnownRegions {
 public:
  struct Changes {
    std::vector<RegionKey> before;
    std::vector<RegionKey> dropped;
    std::vector<RegionKey> added;
    size_t resent = 0;

    bool any() const { return !dropped.empty() || !added.empty(); }
  };

  KnownRegions(Subscriptions& subscriptions, RegionChannel& channel)
      : subscriptions_(subscriptions), channel_(channel) {}

  std::span<const RegionKey> known() const { return known_; }

  void set_wanted(std::vector<RegionKey> wanted);
  // With their neighbours, which the error may have reached by now. None means all. They may be in any order.
  void resend(std::span<const RegionKey> regions);
  // One channel at a time.
  Changes update();

  // The added regions' snapshots must have been prepared.
  static void write(BitWriter& out, const Changes& changes, const Terrain& terrain, const SharedEncodings& encodings);

 private:
  void resubscribe_around(const RegionKey& changed);

  Subscriptions& subscriptions_;
  RegionChannel& channel_;
  std::vector<RegionKey> known_;
  std::vector<RegionKey> wanted_;
  std::set<RegionKey> to_resend_;
  bool dirty_ = false;
};

}  // namespace myriad
