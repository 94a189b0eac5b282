// Copies the other gateways' replays into this one's store, so that any gateway lists and serves them all. Each gateway
// says how far its store has got, and the others ask for what they lack, again if a message is lost.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "server/relay/relay_messages.h"

namespace myriad {

class ReplayMirror {
 public:
  static constexpr size_t part_bytes = size_t{256} * 1024;
  static constexpr std::chrono::seconds time_between_tries{1};
  static constexpr std::chrono::seconds longest_silence{5};

  // What is waiting to go to each gateway, or under zero to all.
  using Queues = std::map<GatewayId, std::vector<ReplayMessage>>;

  ReplayMirror(RecordingStore& store, const Clock& clock) : store_(store), clock_(clock) {}

  void receive(GatewayId from, ReplayMessage message);
  void poll();
  Queues take_outgoing() { return std::exchange(outgoing_, {}); }

 private:
  struct Peer {
    uint64_t listed_through = 0;
    std::vector<StoredRecording> wanted;  // The newest last.
    Clock::Time heard_at{};
  };
  struct Download {
    GatewayId from = 0;
    StoredRecording replay;
    std::string bytes = {};
    Clock::Time asked_at{};
  };

  void advertise();
  void take_list(Peer& peer, ReplayMessage list);
  void take_part(GatewayId from, const ReplayMessage& part);
  void begin_download();
  void ask_for_part();

  RecordingStore& store_;
  const Clock& clock_;
  Queues outgoing_;
  std::map<GatewayId, Peer> peers_;
  std::optional<Download> download_;  // One at a time, which bounds the memory and the disk's queue.
  uint64_t advertised_ = 0;
  Clock::Time advertised_at_{};
};

}  // namespace myriad
