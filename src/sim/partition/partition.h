// One partition's side of a divided world: what it sends the others on each tick, and what it needs from them.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/partition/border_copy.h"
#include "sim/partition/partition_transport.h"
#include "sim/partition/remote_survey.h"

namespace myriad {

// Nothing here waits. A phase that returns false lacks a message, and is to be called again when more have arrived.
class Partition {
 public:
  // The world must be limited to the map's scope for `self`. Call `send_borders` before the first tick.
  Partition(Simulation& world, PartitionId self, PartitionMap map, PartitionTransport& transport);
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;
  ~Partition() = default;

  // The phases of a tick, in order.

  void begin_tick(std::vector<Input> inputs);
  // The first partition queries the others for what the moves name, runs the arbiter, and broadcasts the result.
  bool arbitrate();
  // The previous tick's borders can still be on their way meanwhile.
  void step_interior();
  // Takes those borders, steps the rest, and sends the far messages and crossings.
  bool step_border();
  // Takes the others' far messages and crossings first.
  bool commit();
  // Returns the regions that it considered: those that changed, or with `always` all of its own.
  std::vector<const RegionState*> send_borders(BorderUpdate update);

  // Call whenever this partition waits, since another may be waiting for the answer.
  void answer_queries();
  const PartitionMap& map() const { return map_; }
  // On the last tick.
  uint64_t crossings_sent() const { return crossings_sent_; }

 private:
  struct Expected {
    PartitionId from = 0;
    PartitionTopic topic = PartitionTopic::borders;
    Tick tick = 0;
  };

  void send_output();
  void expect_from_others(PartitionTopic topic);
  bool receive_expected();
  void apply(PartitionTopic topic, Tick tick, std::string bytes);
  std::vector<PartitionId> readers_of(const RegionState& region) const;

  Simulation& world_;
  PartitionId self_;
  PartitionMap map_;
  std::vector<PartitionId> others_;
  PartitionTransport& transport_;
  std::deque<Expected> expected_;
  std::optional<Tick> queryable_tick_;          // The one that the regions show, until they are stepped again.
  std::optional<RemoteSurvey> arbiter_survey_;  // While this partition is arbitrating.
  Arbitration arbitration_;
  uint64_t crossings_sent_ = 0;
};

}  // namespace myriad
