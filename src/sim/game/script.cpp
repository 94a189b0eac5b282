#include "myriad/sim/script.h"

#include "sim/game/command_checks.h"
#include "sim/query/region_lookup.h"

namespace myriad {

void Script::issue(Value command) {
  if (survey_.world().game().find_command(command.type()) != nullptr) {
    commands_.push_back(std::move(command));
  } else {
    report_unregistered_command(simulation_of(survey_), command.type());
  }
}

std::vector<Value> Script::run() {
  if (const auto script = survey_.world().game().script) script(*this);
  return take_commands();
}

}  // namespace myriad
