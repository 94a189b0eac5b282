// Runs services' rules on one thread. Each writes only its own state and the output.
#pragma once

#include <memory>
#include <vector>

#include "myriad/nav/navigator.h"
#include "sim/tick/step_output.h"
#include "sim/tick/tick_context.h"

namespace myriad {

struct ServiceInbox {
  Id id = Id::none;
  void* state = nullptr;
  std::vector<Mail> mail;
};

class ServiceStepper {
 public:
  ServiceStepper(const Game& game, const Terrain& terrain, size_t most_mesh_bytes)
      : game_(game), terrain_(terrain), most_mesh_bytes_(most_mesh_bytes) {}

  void step(ServiceInbox& inbox, const TickContext& context, StepOutput& output);

 private:
  const Game& game_;
  const Terrain& terrain_;
  size_t most_mesh_bytes_;
  std::unique_ptr<Navigator> navigator_;  // Made for the first service, since a client runs none.
};

}  // namespace myriad
