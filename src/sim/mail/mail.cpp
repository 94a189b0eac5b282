#include "sim/mail/mail.h"

#include <algorithm>

namespace myriad {

uint64_t Mail::request() const {
  const auto field = std::ranges::find(body->type().fields, "request", &Field::name);
  if (field == body->type().fields.end() || !field->type.unbounded) return 0;
  return *static_cast<const uint64_t*>(field->in(body->data()));
}

void Undeliverable::describe(Describe<Undeliverable>& returned) {
  returned.name("undeliverable");
  returned.sent_by({});
  returned.secret();
  returned.field("to", &Undeliverable::to);
  returned.field("message", &Undeliverable::message);
  returned.field("request", &Undeliverable::request);
}

std::string Incident::text() const {
  const std::string who = culprit == Id::none
                              ? "a command, an operator or a script"
                              : (is_service(culprit) ? "service " : "entity ") + std::to_string(raw(culprit));
  const std::string what = "\"" + std::string(message) + "\"";
  if (fault == Fault::forbidden_message) return who + " may not send " + what;
  if (fault == Fault::unregistered) return who + " tried to use " + detail;
  if (fault == Fault::invalid_message) return who + " sent an invalid " + what + ", which was dropped: " + detail;
  if (fault == Fault::out_of_range) return who + " made a " + what + " whose " + detail + "; it was clamped";
  if (fault == Fault::no_handler) return who + " posted the follow-up " + what + ", but its kind has no `hear`";
  return who + " was stopped at " + what + ", after " + std::to_string(most_follow_ups) + " follow-ups on one tick";
}

void merge_frequent(std::vector<Mail>& inbox) {
  // Backwards, so that each sender's last of a type is met first.
  std::vector<const Type*> met;
  Id sender = Id::none;
  auto kept = inbox.rbegin();
  for (size_t nth = inbox.size(); nth-- > 0;) {
    const Mail mail = inbox[nth];
    const Type& type = mail.body->type();
    if (type.frequent) {
      if (std::exchange(sender, mail.sender) != mail.sender) met.clear();
      if (std::ranges::find(met, &type) != met.end()) continue;
      met.push_back(&type);
    }
    *kept++ = mail;
  }
  inbox.erase(inbox.begin(), kept.base());
}

}  // namespace myriad
