// The entities of one kind in one region, packed end to end in ascending order of id. An index into them is a rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "sim/entity.h"

namespace myriad {

class Rows {
 public:
  explicit Rows(uint32_t stride) : stride_(stride) {}

  uint32_t size() const { return size_; }
  uint32_t stride() const { return stride_; }
  const Head& operator[](uint32_t rank) const {
    return *reinterpret_cast<const Head*>(bytes_.get() + size_t{rank} * stride_);
  }
  Head& operator[](uint32_t rank) { return *reinterpret_cast<Head*>(bytes_.get() + size_t{rank} * stride_); }

  // How many of the first `count` rows have a smaller id.
  uint32_t count_before(Id id, uint32_t count) const {
    uint32_t low = 0;
    while (count > 1) {
      const uint32_t half = count / 2;
      low += (*this)[low + half - 1].id < id ? half : 0;
      count -= half;
    }
    return low + (count == 1 && (*this)[low].id < id ? 1 : 0);
  }
  std::optional<uint32_t> rank_of(Id id) const {
    const uint32_t rank = count_before(id, size_);
    return rank < size_ && (*this)[rank].id == id ? std::optional(rank) : std::nullopt;
  }

  // Keeps the rows that still fit. New ones are not initialised.
  void resize(uint32_t size);
  void release() { *this = Rows(stride_); }

 private:
  std::unique_ptr<std::byte[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): a vector would clear what it grows by.
  uint32_t stride_;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace myriad
