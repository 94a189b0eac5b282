// One tick of the journal.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "myriad/game.h"
#include "store/journal/applied_requests.h"

namespace myriad {

struct JournalEntry {
  Tick tick = 0;
  std::vector<Input> inputs;
  std::vector<AppliedRequest> requests;
};

std::string write_entry(const Game& game, Tick tick, std::span<const Input> inputs,
                        std::span<const AppliedRequest> requests);
Result<JournalEntry> read_entry(const Game& game, Tick tick, std::string_view bytes);

}  // namespace myriad
