// The regions that one client predicts. It brings them into line with those that the viewer wants, as far as its
// RegionSelector allows, writes those changes, and keeps the channel's subscriptions up to date.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "replication/predicted/delivery_context.h"
#include "replication/predicted/region_selector.h"

namespace myriad {

// Every list of regions here is in ascending order, unless it says otherwise.
class KnownRegions {
 public:
  struct Changes {
    std::vector<RegionKey> dropped;
    std::vector<RegionKey> added;  // In the order sent.
    size_t resent = 0;
    size_t bits = 0;
  };
  enum class Additions : uint8_t {
    sent,
    paused,
    measured  // Regions are added without their snapshots, to measure what predicting them would cost.
  };

  KnownRegions(DeliveryContext& context, ViewerChannel& channel, Player player, Budget& budget)
      : context_(context), channel_(channel), player_(player), budget_(budget), selector_(context.world, budget) {}

  std::span<const RegionKey> known() const { return known_; }
  std::span<const RegionKey> wanted() const { return wanted_; }
  const RegionSelector& selector() const { return selector_; }
  RegionSelector& selector() { return selector_; }

  void set_wanted(std::vector<RegionKey> wanted);
  // With their neighbours, which the error may have reached by now. None means all. They may be in any order.
  void resend(std::span<const RegionKey> regions);
  // Call when the selector has deferred a known region.
  void mark_dirty() { dirty_ = true; }
  void clear();

  void write_dropped(BitWriter& out, std::span<const RegionKey> dropped);
  Changes write_changes(BitWriter& out, Additions additions);

 private:
  bool is_wanted(const RegionKey& key) const { return std::ranges::binary_search(wanted_, key); }
  std::vector<RegionKey> missing_regions() const;
  bool try_to_add(BitWriter& out, const RegionKey& key, const RegionKey& previous, Additions additions);
  BitWriter snapshot_with_ground(const RegionKey& key, const RegionKey& previous);
  void resubscribe_around(const RegionKey& changed);

  DeliveryContext& context_;
  ViewerChannel& channel_;
  Player player_;
  Budget& budget_;
  RegionSelector selector_;
  std::vector<RegionKey> known_;
  std::vector<RegionKey> wanted_;
  std::set<RegionKey> to_resend_;
  bool dirty_ = false;
};

}  // namespace myriad
