// From a typed line to a request, by its description alone: "move 1 2 to 40,52 queue".
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/play/scene_index.h"

namespace myriad::cli {

struct TypedWord {
  std::string text;
  bool quoted = false;  // So it is not the name of a field.
};

std::vector<TypedWord> typed_words(std::string_view line);

// A field's name comes before its value. Values that come before any name fill the other fields in order, the required
// ones first. A yes-or-no field's name alone means yes.
Result<Value> typed_request(const Type& type, std::span<const TypedWord> words, const SceneIndex& index);
// "move units THINGS to PLACE, and optionally queue".
std::string usage_of(const Type& type, const SceneIndex& index);

}  // namespace myriad::cli
