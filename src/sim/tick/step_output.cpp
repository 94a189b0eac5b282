#include "sim/tick/step_output.h"

#include <cstring>
#include <utility>

namespace myriad {

void StepOutput::take_from(StepOutput& other) {
  move_all(other.crossings, crossings);
  move_all(other.departures, departures);
  move_all(other.far_messages, far_messages);
  move_all(other.notices, notices);
  move_all(other.incidents, incidents);
  move_all(other.mispredictions, mispredictions);
  deaths += std::exchange(other.deaths, 0);
  turns += std::exchange(other.turns, 0);
}

EntityCopy newborn(const Game& game, Id id, const PendingMessage& birth) {
  const size_t kind = game.body(birth.body).kind.value_or(0);
  std::vector<uint64_t> row(game.kinds[kind].stride / sizeof(uint64_t));
  Head* head = new (row.data()) Head{.id = id, .at = birth.at, .owner = birth.owner};
  std::memcpy(state_of(*head), birth.body.data(), birth.body.type().size);
  keep_in_space(game.kinds[kind], *head);
  return {kind, game.kinds[kind].stride, *head};
}

void keep_in_space(const Kind& kind, Head& head) {
  if (!kind.has_body) return;
  Long3& at = static_cast<RigidBody*>(state_of(head))->at;
  at = boxed(at, space_edge);
}

}  // namespace myriad
