// Keeps values within their described ranges, so that a world is the same after it has been saved and loaded.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "myriad/detail/type.h"
#include "myriad/fixed/point.h"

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

// As `first_fault`, but it also finds a point that no save could hold.
std::optional<std::string> range_fault(const Type& type, const void* value);
// Makes it what a save would hold: the nearest value within its ranges.
void clamp_to_ranges(const Type& type, void* value);
Point clamp_to_any_world(Point point);

}  // namespace myriad
