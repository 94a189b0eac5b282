// A list of named records in a game's settings, such as "hulls". A number in a field called "hull" is an index into it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/play/wording.h"

namespace myriad::cli {

struct SettingsList {
  std::string_view title;
  const Type* list = nullptr;
  const void* items = nullptr;
  Strings names = {};

  // By its name, or by any part that only one name has.
  Result<size_t> index_of(const std::string& typed) const;
};

// Both are valid for as long as the settings are.
std::vector<SettingsList> settings_lists_in(const Value& settings);
std::optional<SettingsList> settings_list_for(const Field& field, const Value& settings);

}  // namespace myriad::cli
