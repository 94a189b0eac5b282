#include "sim/rows.h"

#include <algorithm>
#include <cstring>

namespace myriad {

void Rows::resize(uint32_t size) {
  constexpr uint32_t spare_rows = 4;
  // Shrinking too, or every region that an army has crossed would stay as large as the army.
  if (size > capacity_ || size + 2 * spare_rows < capacity_ / 2) {
    capacity_ = size + size / 8 + spare_rows;
    auto bytes =
        std::make_unique_for_overwrite<std::byte[]>(size_t{capacity_} * stride_);  // NOLINT(modernize-avoid-c-arrays)
    if (size_ != 0) std::memcpy(bytes.get(), bytes_.get(), size_t{std::min(size, size_)} * stride_);
    bytes_ = std::move(bytes);
  }
  size_ = size;
}

}  // namespace myriad
