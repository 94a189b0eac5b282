// A client's copy of a whole match, stepped by the server's rounds.
#pragma once

#include <memory>
#include <vector>

#include "protocol/lobby/round.h"

namespace myriad {

class MatchReplica {
 public:
  MatchReplica(std::unique_ptr<World> world, protocol::ScriptControl control)
      : world_(std::move(world)), control_(std::move(control)) {}

  struct Stepped {
    bool newly_differs = false;
    std::vector<Value> to_send;
  };
  // A copy that differs goes on stepping, so that the picture moves until the server's snapshot replaces it.
  Stepped advance(BitReader& round);

  const World& world() const { return *world_; }

 private:
  std::unique_ptr<World> world_;
  protocol::ScriptControl control_;
  bool differs_ = false;
};

}  // namespace myriad
