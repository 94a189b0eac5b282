// Each viewer's packets. A region that a viewer wants is predicted if its budget allows, and streamed if not.
// Prediction never simulates for a viewer: the witnesses say who needs what, and viewers who know the same regions
// around one share its encoding.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/world/backfill.h"
#include "protocol/world/segment.h"
#include "replication/predicted/budget.h"
#include "replication/streamed/stream.h"
#include "schema/compression.h"
#include "sim/world.h"

namespace myriad {

using ViewerId = uint64_t;  // Under 2^63.

struct Packet {
  ViewerId viewer = 0;
  std::string frame;
  bool reliable = true;
};

enum class DeliveryMode : uint8_t {
  predicted,
  streamed,
  strict_fog  // Streamed, and ground too is sent only as it is seen.
};

struct DeliveryOptions {
  DeliveryMode mode = DeliveryMode::predicted;
  int64_t bytes_per_second = 16'000;  // To each viewer, over any two seconds.
  // With this many viewers, one whose known regions have long been still gets its empty packets a second's worth at a
  // time.
  size_t viewers_for_lulls = 200;
  bool has_whole_world = true;  // A gateway of a cluster has only the regions around its players' own.
};

class Delivery {
 public:
  struct Totals {
    uint64_t segments_encoded = 0;
    uint64_t segments_sent = 0;
    protocol::SegmentBits segment_bits;  // As sent, shared out by their plain sizes.
    uint64_t view_bits = 0;
    uint64_t stream_bits = 0;
    uint64_t regions_resent = 0;
    uint64_t regions_shed = 0;  // From prediction to streaming.
    uint64_t backfills = 0;     // Those that were completed.
  };

  explicit Delivery(World& world, DeliveryOptions options = {})
      : world_(world), options_(options), untouched_(world.terrain().spec()) {}

  // These five are for between ticks. Adding returns the opening frame, after which every tick has a packet, or is
  // counted in a later one.
  std::string add(ViewerId id, Player player);
  void remove(ViewerId id);
  // The regions that the viewer should be shown, in ascending order.
  void set_view(ViewerId id, std::vector<RegionKey> wanted);
  // Sends them again with their neighbours, which a difference may have reached by now. None means all.
  void resend(ViewerId id, std::span<const RegionKey> regions);
  // Counts a frame that something else sends on the viewer's connection. An unknown viewer is passed over.
  void charge(ViewerId id, size_t bytes);

  // Call between the world's step and its commit.
  void observe_step();
  // Call after the commit.
  std::vector<Packet> finish_tick();

  // The regions that it predicts, in ascending order. An unknown viewer has none, and no bytes to spare.
  std::span<const RegionKey> known_by(ViewerId id) const;
  // Whether its budget keeps it from predicting some region that it wants, and no backfill will mend that.
  bool falls_short(ViewerId id) const { return !viewers_.at(id).waits.empty() && !viewers_.at(id).gets_pieces(); }
  // What could be sent to it now and leave half of its budget for its own play.
  int64_t spare_bytes(ViewerId id) const;
  int64_t most_spare_bytes() const { return options_.bytes_per_second; }
  // Some of those that predict the region.
  std::vector<ViewerId> viewers_of(const RegionKey& key, size_t most) const;

  const DeliveryOptions& options() const { return options_; }
  const Totals& totals() const { return totals_; }

 private:
  // A wanted region that could not be predicted at once, and is streamed meanwhile.
  struct Wait {
    enum class Stage : uint8_t {
      resting,
      on_trial,  // Its segments are measured, but not sent.
      saving     // For room in the budget.
    };

    Stage stage = Stage::resting;
    Tick until = 0;
    int64_t upkeep_bytes = 0;  // Over a budget's window; while on trial, so far.
    int64_t gain_bytes = 0;
  };
  struct Backfill {
    Tick began = 0;
    bool sending = false;  // Until then the successor is on trial.
    int64_t trial_bytes = 0;
    protocol::FrameQueue backlog = {};
  };
  struct Viewer {
    enum class Role : uint8_t {
      viewer,
      successor,  // To one that is being backfilled.
      on_trial    // The same, but its packets are only measured, and its gains are left out.
    };

    ViewerId id = 0;
    Player player = 0;
    Budget budget;
    Stream stream;
    Role role = Role::viewer;
    std::optional<Backfill> backfill = {};
    Tick no_backfill_until = 0;
    std::vector<RegionKey> known = {};
    std::vector<RegionKey> wanted = {};
    std::set<RegionKey> to_resend = {};
    bool view_differs = false;
    bool stream_differs = false;
    Tick stirred_at = 0;
    uint32_t ticks_withheld = 0;
    std::map<RegionKey, Wait> waits = {};
    std::map<RegionKey, int64_t> costs = {};  // About the bytes of each known region's last second.
    std::map<RegionKey, std::map<Id, uint64_t>> secret_hashes = {};
    std::set<Player> acquainted = {};  // Those whose records it is kept told of.
    BitModel model = {};
    // Of its recent segments. Their ratio says what the next are likely to cost.
    uint64_t plain_bits = 1;
    uint64_t compressed_bits = 1;

    // The tick in progress.
    std::vector<const FarMessage*> published = {};
    std::vector<Player> newly_met = {};
    std::vector<std::pair<RegionKey, const BitWriter*>> segments = {};
    protocol::SegmentBits segment_bits = {};
    int64_t saving_bytes = 0;
    BitWriter packet = {};
    size_t preface_bits = 0;
    Stream::Part part = {};

    bool gets_pieces() const { return backfill && backfill->sending; }
    BitWriter plain_segments() const;
    int64_t likely_bytes(const BitWriter& segment) const {
      return bytes_for(static_cast<size_t>(segment.size_bits() * compressed_bits / plain_bits));
    }
  };
  struct Seat {
    Viewer* viewer = nullptr;
    RegionMask known = 0;  // Which of the nine regions the viewer knows.
    bool on_trial = false;
  };
  struct Encoded {
    BitWriter bits;
    protocol::SegmentBits parts;
  };
  // A region that someone needs a segment for on this tick.
  struct Stir {
    std::vector<const BorderCrossing*> arrivals;
    std::map<RegionMask, Encoded> segments;
  };

  static constexpr ViewerId first_successor_id = ViewerId{1} << 63U;
  static constexpr ViewerId successor_id(ViewerId id) { return id ^ first_successor_id; }
  Tick ticks_a_second() const { return static_cast<Tick>(world_.game().ticks_per_second); }

  // delivery.cpp
  void announce_published();
  void hand_out(const RegionKey& key, const Stir& stir, const Seat& seat);
  void take_checksums();
  void write_predicted(Viewer& viewer);
  bool withhold(Viewer& viewer) const;
  void write_step(BitWriter& out, Viewer& viewer);
  void write_segments(BitWriter& out, Viewer& viewer);
  void write_secrets(BitWriter& out, Viewer& viewer, std::span<const RegionKey> gained) const;
  void write_checksums(BitWriter& out, const Viewer& viewer) const;
  bool is_checked_now(const Viewer& viewer) const;
  void meet(Viewer& viewer, Player owner) const;
  void write_records(BitWriter& out, Viewer& viewer) const;

  // delivery_views.cpp
  Viewer& seat_anew(ViewerId id, Player player, int64_t bytes_per_second);
  void write_losses(BitWriter& out, Viewer& viewer, std::span<const RegionKey> lost);
  void write_view_change(BitWriter& out, Viewer& viewer, std::vector<RegionKey>& gained);
  BitWriter gain_of(const Viewer& viewer, const RegionKey& key, const RegionKey& previous);
  void reseat(Viewer& viewer, const RegionKey& changed);

  // delivery_fallback.cpp
  std::vector<RegionKey> shed_overdraft(Viewer& viewer);
  void shed_costliest(Viewer& viewer);
  void shed(Viewer& viewer, const RegionKey& key);
  void put_at_stage(Viewer& viewer, const RegionKey& key, Wait::Stage stage);
  bool is_ready(Viewer& viewer, const RegionKey& key);
  bool can_afford(Viewer& viewer, const RegionKey& key, int64_t gain_bytes);

  // delivery_backfill.cpp
  void add_successor(const Viewer& viewer, Viewer::Role role);
  void stop_backfill(Viewer& viewer, Tick seconds_of_rest);
  void begin_backfills(std::vector<Packet>& packets);
  bool is_stuck(const Viewer& viewer) const;
  bool has_passed_trial(const Viewer& viewer) const;
  int64_t bytes_for_pieces(const Viewer& viewer) const;
  static void send_piece(Viewer& viewer, const protocol::BackfillFragment& piece, std::vector<Packet>& packets);
  void carry_on_backfill(Viewer& viewer, std::string_view successors_frame, std::vector<Packet>& packets);
  void take_over(ViewerId id);

  World& world_;
  DeliveryOptions options_;
  Terrain untouched_;
  std::map<ViewerId, Viewer> viewers_;
  std::unordered_map<RegionKey, std::vector<Seat>, RegionKeyHash> audiences_;
  std::map<RegionKey, Stir> stirs_;
  std::map<std::pair<RegionKey, Viewer::Role>, BitWriter> snapshots_;
  std::vector<std::pair<RegionKey, uint64_t>> checksums_;  // In ascending order.
  Totals totals_;
};

}  // namespace myriad
