// The server's side of predicted delivery. It never simulates for a viewer: the witnesses say who needs what, and
// viewers who know the same regions around one share its encoding.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/packet.h"
#include "sim/world.h"

namespace myriad {

using ViewerId = uint64_t;

struct Packet {
  ViewerId viewer = 0;
  std::string frame;
};

class PredictedDelivery {
 public:
  // Regions are gained one after another while a viewer has credit, which comes at this rate, for up to a second.
  static constexpr int64_t gain_bytes_per_second = 12'000;

  struct Totals {
    uint64_t segments_encoded = 0;
    uint64_t segments_sent = 0;
    protocol::SegmentBits segment_bits;
    uint64_t view_bits = 0;
    uint64_t regions_resent = 0;
  };

  explicit PredictedDelivery(World& world) : world_(world) {}

  // These four are for between ticks. Adding returns the opening frame, after which every tick has a packet.
  std::string add(ViewerId id, Player player);
  void remove(ViewerId id);
  // The regions that the viewer should come to know, in ascending order.
  void set_view(ViewerId id, std::vector<RegionKey> wanted);
  // Sends them again with their neighbours, which a difference may have reached by now. None means all.
  void resend(ViewerId id, std::span<const RegionKey> regions);

  // Call between the world's step and its commit.
  void observe_step();
  // Call after the commit.
  std::vector<Packet> finish_tick();

  const Totals& totals() const { return totals_; }

 private:
  struct Viewer {
    Player player = 0;
    std::vector<RegionKey> known;
    std::vector<RegionKey> wanted;
    std::set<RegionKey> to_resend;
    bool view_differs = false;
    int64_t gain_credit = gain_bytes_per_second;
    std::map<RegionKey, std::map<Id, uint64_t>> secret_hashes;
    std::set<Player> acquainted;  // Those whose records it is kept told of.

    // The tick in progress.
    std::vector<const Letter*> published;
    std::vector<Player> newly_met;
    std::vector<std::pair<RegionKey, const BitWriter*>> segments;
  };
  struct Seat {
    Viewer* viewer = nullptr;
    RegionMask known = 0;  // Which of the nine regions the viewer knows.
  };
  struct Encoded {
    BitWriter bits;
    protocol::SegmentBits parts;
  };
  // A region that someone needs a segment for on this tick.
  struct Stir {
    std::vector<const Traveller*> arrivals;
    std::map<RegionMask, Encoded> segments;
  };

  void announce_published();
  void write_step(BitWriter& out, Viewer& viewer);
  void write_view_change(BitWriter& out, Viewer& viewer, std::vector<RegionKey>& gained);
  void write_gain(BitWriter& out, Viewer& viewer, const RegionKey& key, const RegionKey& previous);
  void write_secrets(BitWriter& out, Viewer& viewer, std::span<const RegionKey> gained) const;
  void meet(Viewer& viewer, Player owner) const;
  void write_records(BitWriter& out, Viewer& viewer) const;
  void reseat(Viewer& viewer, const RegionKey& changed);

  World& world_;
  std::map<ViewerId, Viewer> viewers_;
  std::unordered_map<RegionKey, std::vector<Seat>, RegionKeyHash> audiences_;
  std::map<RegionKey, Stir> stirs_;
  std::map<RegionKey, BitWriter> snapshots_;
  Totals totals_;
};

}  // namespace myriad
