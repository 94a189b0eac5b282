// Takes mail out of inboxes for one tick. Recovery from a crash does this by inputs, so that every replay agrees.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/mail/mail.h"

namespace myriad {

// An input that drops the mail at places `first` to `end` - 1 of an inbox, as earlier such inputs have left it.
Input drop_mail_input(Id recipient, uint32_t first, uint32_t end);
// An input that removes an entity without running even its kind's `removed`.
Input forced_removal_input(Id entity);
bool is_forced_removal(const Mail& mail);

class MailFilter {
 public:
  // Takes the inputs that are meant for it out of the tick's.
  void begin_tick(std::vector<Input>& inputs);
  bool is_active() const { return !drops_.empty() || spy; }
  void apply(Id recipient, std::vector<Mail>& inbox) const;

  // For a rehearsal: it is shown each inbox that is not empty, and may change it.
  std::function<void(Id recipient, std::vector<Mail>& inbox)> spy;

 private:
  struct Drop {
    Id recipient = Id::none;
    uint64_t first = 0;
    uint64_t end = 0;
  };

  std::vector<Drop> drops_;
};

}  // namespace myriad
