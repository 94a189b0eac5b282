#include "sim/service_turn.h"

#include <utility>

#include "sim/tracer.h"

namespace myriad {

void ServiceTurn::post(Letter letter, bool birth) {
  if (!letter.body.type().may_come_from(Sender::service))
    return incidents_->push_back({id_, Incident::Fault::forbidden_message, letter.body.type().name});
  if (tracer_ != nullptr) {
    tracer_->posted(id_, tick_, letter.due, letter.body, letter.to, std::exchange(because_, nullptr));
    if (birth) tracer_->born(letter.to.front(), letter.body);
  }
  letters_->push_back(std::move(letter));
}

}  // namespace myriad
