#include "sim/mail/mail_filter.h"

#include <algorithm>

namespace myriad {
namespace {

// Both inputs are removals from a sender that no entity or service can be. A type of their own would change every
// game's description, and with it every stored world's.
constexpr Id drops_mail{uint64_t{1} << 41U};
constexpr Id forces_removal{(uint64_t{1} << 41U) + 1};

}  // namespace

Input drop_mail_input(Id recipient, uint32_t first, uint32_t end) {
  return {{drops_mail, 0, Value::of(Removal{}), {}, 0}, {recipient, Id{first}, Id{end}}};
}

Input forced_removal_input(Id entity) { return {{forces_removal, 0, Value::of(Removal{}), {}, 0}, {entity}}; }

bool is_forced_removal(const Mail& mail) { return mail.sender == forces_removal; }

void MailFilter::begin_tick(std::vector<Input>& inputs) {
  drops_.clear();
  std::erase_if(inputs, [&](const Input& input) {
    if (input.sender != drops_mail) return false;
    if (input.to.size() == 3) drops_.push_back({input.to[0], raw(input.to[1]), raw(input.to[2])});
    return true;
  });
}

void MailFilter::apply(Id recipient, std::vector<Mail>& inbox) const {
  const auto at = [&](uint64_t place) {
    return inbox.begin() + static_cast<ptrdiff_t>(std::min<uint64_t>(place, inbox.size()));
  };
  for (const Drop& drop : drops_) {
    if (drop.recipient == recipient && drop.first < drop.end) inbox.erase(at(drop.first), at(drop.end));
  }
  if (spy && !inbox.empty()) spy(recipient, inbox);
}

}  // namespace myriad
