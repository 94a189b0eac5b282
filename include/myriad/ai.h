// Computer players: their tasks, and which of those may run on clients. It also brings in the influence map and terrain
// analysis. See docs/authors/ai.md and docs/authors/jobs.md.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "myriad/ai/siting.h"
#include "myriad/ai/summary_map.h"
#include "myriad/game.h"

namespace myriad {

// One task of a computer player, as a pure function: any machine that has its input, the brief, gives the same
// commands.
struct Duty {
  // What `perform` reads of the survey, besides the settings.
  enum class Reads : uint8_t {
    nothing,
    regions,  // The records, and the regions and terrain within sight of the player's entities.
    holds,    // The contents of those entities too, which no client knows.
  };

  std::string_view name;
  const Type* brief_type = nullptr;  // `&type_of<Brief>()`.
  Reads reads = Reads::nothing;
  // Gathers the input. It should be cheap, and may read the player's services. Empty on a tick when the duty is not
  // due.
  Value (*brief)(const Survey&, Player) = nullptr;
  // Returns the player's commands, which the engine then checks.
  std::vector<Value> (*perform)(const Survey&, const Value& brief) = nullptr;
};

// Runs the duties that are due, and returns their commands.
std::vector<Value> perform_duties(const Survey& survey, Player player, std::span<const Duty> duties);

// A duty that a server may hand to a client as a job.
struct JobKind {
  Duty duty;
  // The only commands that a client's answer may hold. With none, the duty stays on the server, as does one that reads
  // containers.
  std::vector<const Type*> commands = {};
  // The brief tells nothing that fog hides, so the job may go to a streamed client.
  bool brief_is_public = false;
};

// What `Game::jobs` points to.
struct Jobs {
  // Whether this computer player's thinking may be shown to clients. The script of one that it covers must do exactly
  // the duties of the table, in order.
  bool (*covers)(const Survey&, Player) = nullptr;
  std::vector<JobKind> table;
};

// For `JobKind::commands`.
template <class... Commands>
std::vector<const Type*> command_types() {
  return {&type_of<Commands>()...};
}

}  // namespace myriad
