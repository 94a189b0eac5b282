// What the engine checks of each registered type's values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "myriad/sim/validator.h"

namespace myriad {

// A type's description, cut down to the comparisons that can fail. It is quick enough to use inside a tick.
class RangeCheck {
 public:
  explicit RangeCheck(const Type& type) { add(type, 0); }

  bool passes(const void* value) const;

 private:
  struct Number {
    uint32_t offset = 0;
    uint8_t size = 0;
    bool is_signed = false;
    int64_t least = 0;
    int64_t most = 0;
  };
  struct Sequence {
    uint32_t offset = 0;
    const Type* type = nullptr;
    std::vector<RangeCheck> element;  // Empty for a text, and for a list whose elements may be anything.
  };

  void add(const Type& type, uint32_t offset);

  std::vector<Number> numbers_;
  std::vector<Sequence> sequences_;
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
