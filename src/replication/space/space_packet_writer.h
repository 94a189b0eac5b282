// Splits a viewer's tick into packets. On a lossy link it keeps what each held until it is acknowledged or lost.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "protocol/space/messages.h"
#include "protocol/space/packet.h"
#include "protocol/space/track.h"

namespace myriad {

class SpacePacketWriter {
 public:
  struct SentEntry {
    uint32_t handle = 0;
    Id id = Id::none;  // None for a departure or a death.
    protocol::Track track;
  };
  struct Outcome {
    bool arrived = false;
    std::vector<SentEntry> entries;
  };

  SpacePacketWriter(bool lossy, Tick opening) : lossy_(lossy), opening_(opening) {}

  bool lossy() const { return lossy_; }

  // Writes the first packet's header, up to its `followed` flag.
  BitWriter& begin(Tick tick);
  // Handles must not fall within a tick.
  BitWriter& entry(uint32_t handle, protocol::SpaceEntry type);
  // The base of an arrival: the one before it in its packet.
  protocol::Track& last_arrival() { return last_arrival_; }
  void record_sent(const SentEntry& sent);
  std::vector<std::string> finish();

  // Of the packets that this settles, oldest first.
  std::vector<Outcome> acknowledge(const protocol::Ack& ack);
  // Those that have gone unanswered for so long that they count as lost.
  std::vector<Outcome> expire();

 private:
  void open_packet();
  void close_packet();

  bool lossy_;
  Tick opening_;
  Tick tick_ = 0;
  BitWriter out_;
  uint32_t last_handle_ = 0;
  protocol::Track last_arrival_;
  std::vector<std::string> packets_;
  uint64_t first_in_flight_ = 1;
  std::deque<std::vector<SentEntry>> in_flight_;
};

}  // namespace myriad
