// A list of named records in a game's settings, such as "hulls". A number in a field called "hull" is a place in it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/play/wording.h"

namespace myriad::cli {

struct Catalogue {
  std::string_view title;
  const Type* list = nullptr;
  const void* items = nullptr;
  Phrases names = {};

  // By its name, or by any part that only one name has.
  Result<size_t> place_of(const std::string& typed) const;
};

// Both are valid for as long as the settings are.
std::vector<Catalogue> catalogues_in(const Value& settings);
std::optional<Catalogue> catalogue_for(const Field& field, const Value& settings);

}  // namespace myriad::cli
