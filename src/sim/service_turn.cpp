#include "sim/service_turn.h"

#include <utility>

#include "sim/mail_checks.h"
#include "sim/state_codec.h"
#include "sim/tracer.h"

namespace myriad {

void ServiceTurn::post(Letter letter, bool birth) {
  if (!letter.body.type().may_come_from(Sender::service))
    return incidents_->push_back({id_, Incident::Fault::forbidden_message, letter.body.type().name});
  if (!check_outgoing(*game_, id_, letter.body, birth ? MailUse::birth : MailUse::message, *incidents_)) return;
  clamp_birth(letter);
  if (tracer_ != nullptr) {
    tracer_->posted(id_, tick_, letter.due, letter.body, letter.to, std::exchange(because_, nullptr));
    if (birth) tracer_->born(letter.to.front(), letter.body);
  }
  // No save could hold a longer list.
  while (letter.to.size() > most_recipients) {
    const auto rest = letter.to.end() - static_cast<ptrdiff_t>(most_recipients);
    letters_->push_back({static_cast<const Envelope&>(letter), {rest, letter.to.end()}});
    letter.to.erase(rest, letter.to.end());
  }
  letters_->push_back(std::move(letter));
}

void ServiceTurn::add_notice(Value body) {
  if (check_outgoing(*game_, id_, body, MailUse::message, *incidents_))
    notices_->push_back({player(), std::move(body)});
}

}  // namespace myriad
