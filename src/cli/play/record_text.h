// Any described record in words, so that a game's notices and briefing need no code here.
#pragma once

#include <string>

#include "cli/play/scene_index.h"

namespace myriad::cli {

// "Treasury: food 200, wood 150, supply 9." It gives the fields that differ from `before`, or with none from their
// defaults. A tick in a field whose name ends in _at or _until is read as a time from now, and an index into a
// SettingsList as its name.
std::string record_text(const Value& record, const Value& before, SceneIndex& index);
// The same for a record that has no name.
std::string fields_text(const Type& type, const void* record, SceneIndex& index);

}  // namespace myriad::cli
