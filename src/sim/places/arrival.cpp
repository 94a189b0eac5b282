#include "myriad/sim/arrival.h"

#include "sim/mail/mail_checks.h"

namespace myriad {

void Arrival::refuse(std::string reason) {
  if (refusal_.empty()) refusal_ = std::move(reason);
}

void Arrival::add_far_message(Id to, Value body) {
  std::vector<Incident> incidents;
  check_outgoing(world_.game(), self_.id, body, MailUse::message, incidents);
  if (!incidents.empty()) return refuse(incidents.front().text());
  sent_.push_back({{self_.id, world_.tick() + 1, std::move(body), {}, 0}, {to}});
}

}  // namespace myriad
