// One viewer's packets, and on a lossy link what has become of them.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "protocol/space/messages.h"
#include "protocol/space/packet.h"
#include "protocol/space/track.h"

namespace myriad {

class SpaceLink {
 public:
  struct Sent {
    uint32_t handle = 0;
    Id id = Id::none;  // None for a departure or a death.
    protocol::Track track;
  };
  struct Fate {
    bool arrived = false;
    std::vector<Sent> entries;
  };

  SpaceLink(bool lossy, Tick opening) : lossy_(lossy), opening_(opening) {}

  bool lossy() const { return lossy_; }

  // Writes the first packet's heading, up to its `followed` flag.
  BitWriter& begin(Tick tick);
  // Handles must not fall within a tick.
  BitWriter& entry(uint32_t handle, protocol::SpaceEntry type);
  // The base of an arrival: the one before it in its packet.
  protocol::Track& last_arrival() { return last_arrival_; }
  void expect(const Sent& sent);
  std::vector<std::string> finish();

  // Of the packets that this settles, oldest first.
  std::vector<Fate> hear(const protocol::Ack& heard);
  // Those that have gone unanswered for so long that they count as lost.
  std::vector<Fate> give_up();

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
  std::deque<std::vector<Sent>> in_flight_;
};

}  // namespace myriad
