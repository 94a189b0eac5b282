#include "sim/mail/mail_checks.h"
#include "sim/tick/range_check.h"

#include <algorithm>

namespace myriad {
namespace {

std::string quoted_name(const Type& type) { return "\"" + std::string(type.name) + "\""; }

Incident out_of_range(Id culprit, const Type& type, const void* value) {
  return {culprit, Incident::Fault::out_of_range, type.name, range_fault(type, value).value_or("")};
}

void clamp_body(const MessageType& entry, Id sender, Value& body, std::vector<Incident>& incidents) {
  if (entry.checks->ranges.passes(body.data())) return;
  const Type& type = body.type();
  incidents.push_back(out_of_range(sender, type, body.data()));
  std::shared_ptr<void> clamped = type.copy(body.data());
  clamp_to_ranges(type, clamped.get());
  body = Value(type, std::move(clamped));
}

bool serves(const MessageType* entry, MailUse purpose) {
  return entry != nullptr && entry->kind.has_value() == (purpose == MailUse::birth);
}

}  // namespace

std::string registration_fault(const Game& game, const Type& type, MailUse purpose) {
  const MessageType* entry = game.find_body(type);
  if (serves(entry, purpose)) return {};
  if (purpose == MailUse::birth) return quoted_name(type) + ", which was never added with add_kinds";
  return quoted_name(type) +
         (entry != nullptr ? ", which is a kind and not a message" : ", which was never added with add_messages");
}

bool check_outgoing(const Game& game, Id sender, Value& body, MailUse purpose, std::vector<Incident>& incidents) {
  const MessageType* entry = game.find_body(body.type());
  if (!serves(entry, purpose)) [[unlikely]] {
    incidents.push_back(
        {sender, Incident::Fault::unregistered, body.type().name, registration_fault(game, body.type(), purpose)});
    return false;
  }
  clamp_body(*entry, sender, body, incidents);
  return true;
}

void clamp_birth(PendingMessage& birth) {
  birth.at = clamp_to_any_world(birth.at);
  birth.owner = std::min(birth.owner, last_player);
}

void check_landing(const Game& game, const Value& settings, std::vector<FarMessage>& landing,
                   std::vector<Incident>& incidents) {
  Value coming = settings;
  for (FarMessage& far_message : landing) {
    if (far_message.sender != Id::none) continue;
    if (const MessageType* entry = game.find_body(far_message.body.type()))
      clamp_body(*entry, Id::none, far_message.body, incidents);
    if (&far_message.body.type() == game.settings) coming = far_message.body;
  }
  std::erase_if(landing, [&](FarMessage& far_message) {
    const MessageType* entry = game.find_body(far_message.body.type());
    if (entry == nullptr)
      return !check_outgoing(game, far_message.sender, far_message.body, MailUse::message, incidents);
    if (entry->kind || entry->checks->validate == nullptr) return false;
    std::string refusal = entry->checks->refusal_of(far_message.body.data(), {coming.data(), far_message.sender});
    if (refusal.empty()) return false;
    incidents.push_back({far_message.sender, Incident::Fault::invalid_message, entry->type->name, std::move(refusal)});
    return true;
  });
}

void clamp_state(Id id, const Type& type, const ValueChecks& checks, void* state, std::vector<Incident>& incidents) {
  if (checks.ranges.passes(state)) return;
  incidents.push_back(out_of_range(id, type, state));
  clamp_to_ranges(type, state);
}

}  // namespace myriad
