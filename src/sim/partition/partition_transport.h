// How one partition's messages reach the others: through memory in one process, or through NATS in a cluster.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/partition/partition_map.h"

namespace myriad {

enum class PartitionTopic : uint8_t { query, reply, arbitration, far_messages, crossings, borders };

// No call may wait or throw. At most one message with the same sender, recipient, topic and tick is on its way.
class PartitionTransport {
 public:
  virtual ~PartitionTransport() = default;

  virtual void send(PartitionId to, PartitionTopic topic, Tick tick, std::string bytes) = 0;
  virtual void broadcast(PartitionTopic topic, Tick tick, std::string bytes) = 0;
  // Nothing if it has not arrived.
  virtual std::optional<std::string> receive(PartitionId from, PartitionTopic topic, Tick tick) = 0;
  // A message did not decode, so the partition's world can no longer be trusted.
  virtual void report_damage(const std::string& cause) = 0;
};

}  // namespace myriad
