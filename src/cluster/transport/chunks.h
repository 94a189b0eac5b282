// Messages of any size, over a transport that limits them. One sender's chunks arrive in order, or not at all.
#pragma once

#include <functional>
#include <map>

#include "cluster/transport/link.h"

namespace myriad::cluster {

// `number` must differ from that of any other message that is under way.
void each_chunk(std::string_view message, uint64_t number, const std::function<void(const std::string&)>& take);

class Reassembler {
 public:
  static constexpr size_t most_under_way = 256;

  // Gives the message that this chunk completes.
  std::optional<std::string> add(std::string_view chunk);

 private:
  struct Partial {
    std::string bytes;
    uint64_t chunks_left = 0;
    uint64_t begun = 0;
  };

  std::map<uint64_t, Partial> under_way_;
  uint64_t begun_ = 0;
};

}  // namespace myriad::cluster
