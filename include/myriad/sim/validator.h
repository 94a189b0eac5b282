// Checks that a field's range cannot express: that an index names something in this world's settings, or that fields
// agree. A message, a kind or a service may have `void validate(Validator&) const`. See
// docs/authors/rules.md#validation.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "myriad/sim/entity.h"

namespace myriad {

class Validator {
 public:
  // For the engine. Without `exists`, any number may be a player's.
  Validator(const void* settings, Id sender, std::function<bool(Player)> exists = {})
      : settings_(settings), sender_(sender), exists_(std::move(exists)) {}

  // The world's settings, which are all that it may read besides its own value.
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(settings_);
  }

  // Makes the value invalid. The first reason is kept.
  void refuse(std::string reason);
  // Requires an index into a list of `count` entries.
  void index(std::string_view field, size_t number, size_t count);
  // Requires a number from `least` to `most`.
  void range(std::string_view field, int64_t number, int64_t least, int64_t most);
  // Requires a player's number, or zero.
  void player(std::string_view field, Player number);
  // Requires that a rule sent it. `who` is as in "only a building can send it".
  void needs_sender(std::string_view who);

  // Empty if it is valid.
  const std::string& refusal() const { return refusal_; }

 private:
  const void* settings_;
  Id sender_;
  std::function<bool(Player)> exists_;
  std::string refusal_;
};

}  // namespace myriad
