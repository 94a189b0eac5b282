// The entities of one kind in one region, packed end to end in ascending order of id. An index into them is a rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "myriad/sim/entity.h"

namespace myriad {

// Freed row buffers, kept because they are still in the cache. There are four size classes to a doubling.
class BufferPool {
 public:
  using Buffer =
      std::unique_ptr<std::byte[]>;  // NOLINT(modernize-avoid-c-arrays): a vector would clear what it grows by.

  static uint8_t size_class_for(size_t bytes);
  static size_t bytes_in(uint8_t size_class) { return (size_t{4} + size_class % 4) << (size_class / 4U); }

  Buffer take(uint8_t size_class);
  void give(uint8_t size_class, Buffer buffer);

 private:
  std::vector<std::vector<Buffer>> by_size_class_;
  size_t bytes_ = 0;
};

class Rows {
 public:
  explicit Rows(uint32_t stride) : stride_(stride) {}

  uint32_t size() const { return size_; }
  uint32_t stride() const { return stride_; }
  const Head& operator[](uint32_t rank) const {
    return *reinterpret_cast<const Head*>(bytes_.get() + size_t{rank} * stride_);
  }
  Head& operator[](uint32_t rank) { return *reinterpret_cast<Head*>(bytes_.get() + size_t{rank} * stride_); }
  std::span<const std::byte> bytes() const { return {bytes_.get(), size_t{size_} * stride_}; }

  // How many of the first `count` rows have a smaller id.
  uint32_t count_before(Id id, uint32_t count) const {
    const auto is_before = [&](size_t at) { return reinterpret_cast<const Head*>(&bytes_[at])->id < id; };
    uint32_t low = 0;
    size_t low_at = 0;  // Kept apart, so that no step waits for a multiplication.
    while (count > 1) {
      const uint32_t half = count / 2;
      const size_t leap = size_t{half} * stride_;
      // A mask, because GCC makes a branch of a choice, and this one cannot be predicted.
      const size_t taken = size_t{0} - static_cast<size_t>(is_before(low_at + (leap - stride_)));
      low += half & static_cast<uint32_t>(taken);
      low_at += leap & taken;
      count -= half;
    }
    return low + (count == 1 && is_before(low_at) ? 1 : 0);
  }
  std::optional<uint32_t> rank_of(Id id) const {
    const uint32_t rank = count_before(id, size_);
    return rank < size_ && (*this)[rank].id == id ? std::optional(rank) : std::nullopt;
  }

  // The new rows are not initialised.
  void grow_to(uint32_t size, BufferPool& pool);
  // The other is not empty.
  void assign(const Rows& other, BufferPool& pool);
  // In ascending order.
  void erase(std::span<const uint32_t> ranks);
  void release(BufferPool& pool);

 private:
  uint8_t size_class_with_slack(uint32_t size) const;

  BufferPool::Buffer bytes_;
  uint32_t stride_;
  uint32_t size_ = 0;
  uint8_t size_class_ = 0;  // Zero, which is too small for a row, where there is no buffer.
};

}  // namespace myriad
