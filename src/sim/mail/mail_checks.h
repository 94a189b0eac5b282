// What is checked of mail on its way out and on its way in, so that nothing sent can stop a world or spoil its save.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "myriad/game.h"
#include "sim/mail/mail.h"

namespace myriad {

enum class MailUse : uint8_t { message, birth };

// Why the game cannot carry it, as in `"wave", which was never added with add_messages`. Empty if it can.
std::string registration_fault(const Game& game, const Type& type, MailUse purpose);

// False if a rule's mail must be dropped. One that is outside its ranges is clamped. Either is an incident.
bool check_outgoing(const Game& game, Id sender, Value& body, MailUse purpose, std::vector<Incident>& incidents);
// Its place and owner become ones that a save can hold.
void clamp_birth(PendingMessage& birth);

// Drops the far messages that are invalid under the settings that this tick's rules will run with, and clamps inputs as
// the journal has. Either is an incident.
void check_landing(const Game& game, const Value& settings, std::vector<FarMessage>& landing,
                   std::vector<Incident>& incidents);

// Whether any of it is from outside the rules. An inbox is in order of sender, so that is at one end.
inline bool has_input(std::span<const Mail> inbox) {
  return !inbox.empty() && (inbox.front().sender == Id::none || inbox.back().sender == Id::none);
}
// Keeps an entity's or a service's state within its ranges; a change is an incident. It is for turns that read an
// input: on every turn it would cost a good part of the tick, so the rest are left to `check-rules`.
void clamp_state(Id id, const Type& type, const ValueChecks& checks, void* state, std::vector<Incident>& incidents);

}  // namespace myriad
