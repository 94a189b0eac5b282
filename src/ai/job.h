// Which of a game's duties a server may hand to its clients, as jobs. See docs/authors/jobs.md.
#pragma once

#include <vector>

#include "myriad/ai.h"

namespace myriad {

struct JobKind {
  Duty duty;
  // All that a helper's answer can hold. With none, the duty stays on the server, as does one that reads holds.
  std::vector<const Type*> commands = {};
  // The brief tells nothing that fog hides, so the job may go to a client that is only streamed.
  bool brief_is_public = false;
};

struct Jobs {
  // Whether this computer player's thinking may be shown to helpers. The script of one that it covers must do exactly
  // the duties of the table, in order.
  bool (*covers)(const Survey&, Player) = nullptr;
  std::vector<JobKind> table;
};

template <class... Commands>
std::vector<const Type*> command_types() {
  return {&type_of<Commands>()...};
}

}  // namespace myriad
