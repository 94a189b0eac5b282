#include "myriad/service.h"

#include <utility>

#include "sim/mail/mail_checks.h"
#include "sim/save/state_codec.h"
#include "sim/tick/tracer.h"

namespace myriad {

void ServiceTurn::post(FarMessage far_message, bool birth) {
  if (!far_message.body.type().may_come_from(Sender::service))
    return incidents_->push_back({id_, Incident::Fault::forbidden_message, far_message.body.type().name});
  if (!check_outgoing(*game_, id_, far_message.body, birth ? MailUse::birth : MailUse::message, *incidents_)) return;
  clamp_birth(far_message);
  if (tracer_ != nullptr) {
    tracer_->posted(id_, tick_, far_message.due, far_message.body, far_message.to, std::exchange(because_, nullptr));
    if (birth) tracer_->born(far_message.to.front(), far_message.body);
  }
  // No save could hold a longer list.
  while (far_message.to.size() > most_recipients) {
    const auto rest = far_message.to.end() - static_cast<ptrdiff_t>(most_recipients);
    far_messages_->push_back({static_cast<const PendingMessage&>(far_message), {rest, far_message.to.end()}});
    far_message.to.erase(rest, far_message.to.end());
  }
  far_messages_->push_back(std::move(far_message));
}

void ServiceTurn::add_notice(Value body) {
  if (check_outgoing(*game_, id_, body, MailUse::message, *incidents_))
    notices_->push_back({player(), std::move(body)});
}

}  // namespace myriad
