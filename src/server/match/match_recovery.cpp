#include "server/match/match_recovery.h"

#include <fmt/core.h>

#include <array>

#include "protocol/session/messages.h"
#include "sim/save/save.h"

namespace myriad {

Result<RecoveredMatch> recover_match(const Game& game, const JournaledMatch& journaled) {
  const protocol::Keyframe& checkpoint = journaled.checkpoint;
  auto world = load_world(std::array{&game}, checkpoint.rest);
  if (!world) return Error{world.error()};
  if (journaled.replay.header.rules != protocol::rules_hash(game)) {
    return RecoveredMatch{std::make_unique<LockstepSimulation>(std::move(*world), journaled.replay.header.title,
                                                               checkpoint.control.people)};
  }
  auto simulation = std::make_unique<LockstepSimulation>(std::move(*world), checkpoint.control, journaled.replay);
  if (simulation->hash() != checkpoint.hash) return Error{"its checkpoint is damaged"};
  for (const std::string& round : journaled.rounds) {
    if (!simulation->replay(round))
      return Error{fmt::format("tick {} does not play as it did", simulation->world().tick())};
  }
  for (const JournaledCommand& command : journaled.commands) {
    if (command.request.tick == simulation->world().tick() + 1) simulation->add(command.encoded);
  }
  return RecoveredMatch{std::move(simulation), true};
}

}  // namespace myriad
