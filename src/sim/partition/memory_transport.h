// Carries messages between partitions in one process.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/partition/partition_transport.h"

namespace myriad {

struct MemoryNetwork {
  std::vector<PartitionId> partitions;
  // By recipient, sender, topic and tick.
  std::map<std::tuple<PartitionId, PartitionId, PartitionTopic, Tick>, std::string> in_flight;
  std::string damage;  // The first that was reported.
};

class MemoryTransport : public PartitionTransport {
 public:
  MemoryTransport(MemoryNetwork& network, PartitionId self) : network_(network), self_(self) {}

  void send(PartitionId to, PartitionTopic topic, Tick tick, std::string bytes) override {
    network_.in_flight[{to, self_, topic, tick}] = std::move(bytes);
  }
  void broadcast(PartitionTopic topic, Tick tick, std::string bytes) override {
    for (const PartitionId to : network_.partitions) {
      if (to != self_) send(to, topic, tick, bytes);
    }
  }
  std::optional<std::string> receive(PartitionId from, PartitionTopic topic, Tick tick) override {
    auto message = network_.in_flight.extract({self_, from, topic, tick});
    return message ? std::optional(std::move(message.mapped())) : std::nullopt;
  }
  void report_damage(const std::string& cause) override {
    if (network_.damage.empty()) network_.damage = cause;
  }

 private:
  MemoryNetwork& network_;
  PartitionId self_;
};

}  // namespace myriad
