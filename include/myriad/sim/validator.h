// What a field's range cannot say: that an index names something in this world's settings, or that fields agree.
// A message, a kind or a service may have `void validate(Validator&) const`. See docs/authors/rules.md for when it is
// called.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "myriad/sim/entity.h"
#include "sim/tick/range_check.h"

namespace myriad {

class Validator {
 public:
  // Without `exists`, any number may be a player's.
  Validator(const void* settings, Id sender, std::function<bool(Player)> exists = {})
      : settings_(settings), sender_(sender), exists_(std::move(exists)) {}

  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(settings_);
  }

  // Keeps the first reason.
  void refuse(std::string reason);
  // Into a list of `count` entries.
  void index(std::string_view field, size_t number, size_t count);
  void range(std::string_view field, int64_t number, int64_t least, int64_t most);
  // Zero, which is nobody, passes.
  void player(std::string_view field, Player number);
  // For a message whose recipient must know who sent it. `who` is as in "only a building can send it".
  void needs_sender(std::string_view who);

  // Empty if there is none.
  const std::string& refusal() const { return refusal_; }

 private:
  const void* settings_;
  Id sender_;
  std::function<bool(Player)> exists_;
  std::string refusal_;
};

// All that the engine checks of one type's values.
struct ValueChecks {
  RangeCheck ranges;
  void (*validate)(Validator&, const void* value) = nullptr;

  // Empty if it is valid.
  std::string refusal_of(const void* value, Validator validator) const {
    if (validate != nullptr) validate(validator, value);
    return validator.refusal();
  }
};

template <class T>
const ValueChecks* checks_of() {
  static const ValueChecks checks = [] {
    ValueChecks made = {RangeCheck(type_of<T>())};
    if constexpr (requires(const T value, Validator validator) { value.validate(validator); })
      made.validate = [](Validator& validator, const void* value) {
        static_cast<const T*>(value)->validate(validator);
      };
    return made;
  }();
  return &checks;
}

}  // namespace myriad
