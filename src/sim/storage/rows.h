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

// Room for rows that have been done with, kept because it is still in the cache. It comes in four sizes to a doubling.
class SpareRoom {
 public:
  using Room =
      std::unique_ptr<std::byte[]>;  // NOLINT(modernize-avoid-c-arrays): a vector would clear what it grows by.

  static uint8_t grade_for(size_t bytes);
  static size_t bytes_in(uint8_t grade) { return (size_t{4} + grade % 4) << (grade / 4U); }

  Room take(uint8_t grade);
  void give(uint8_t grade, Room room);

 private:
  std::vector<std::vector<Room>> by_grade_;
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
  void grow_to(uint32_t size, SpareRoom& spare);
  // The other is not empty.
  void assign(const Rows& other, SpareRoom& spare);
  // In ascending order.
  void erase(std::span<const uint32_t> ranks);
  void release(SpareRoom& spare);

 private:
  uint8_t roomy_grade(uint32_t size) const;

  SpareRoom::Room bytes_;
  uint32_t stride_;
  uint32_t size_ = 0;
  uint8_t grade_ = 0;  // Zero, which is too small for a row, where there is no room.
};

}  // namespace myriad
