// Puts inputs in one order and seals them tick by tick. A sealed tick is released only once it is durable.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "net/network.h"
#include "store/journal/journal.h"

namespace myriad {

// Whom to tell once a command is durable.
struct Receipt {
  net::Connection connection = 0;
  uint64_t request = 0;
  Player player = 0;
  uint64_t client = 0;  // Zero for one that does not resend.
  // Where its inputs are among those of the tick. The sequencer fills these in.
  uint32_t first_input = 0;
  uint32_t inputs = 0;
};

struct SealedTick {
  Tick tick = 0;
  std::vector<Input> inputs;
  std::vector<Receipt> receipts;
};

class Sequencer {
 public:
  Sequencer(Journal& journal, Tick last_applied) : journal_(journal), open_{.tick = last_applied + 1} {}

  // Returns the tick on which the inputs will land.
  Tick submit(std::vector<Input> inputs, std::optional<Receipt> receipt = {});
  Tick open_tick() const { return open_.tick; }
  size_t inputs_waiting() const { return open_.inputs.size(); }

  bool has_sealed() const { return sealed_.has_value(); }
  // Only when none is sealed already. One that nobody sees or has asked for may be released before it is durable.
  void seal(bool is_unobserved = false);
  std::optional<SealedTick> take_durable();

 private:
  Journal& journal_;
  SealedTick open_;
  std::optional<SealedTick> sealed_;
  bool is_deferred_ = false;
};

}  // namespace myriad
