#include "sim/storage/rows.h"

#include <bit>
#include <cstring>
#include <utility>

namespace myriad {

uint8_t SpareRoom::grade_for(size_t bytes) {
  const auto shift = static_cast<size_t>(std::bit_width((bytes - 1) >> 3U));
  return static_cast<uint8_t>(4 * shift + ((bytes - 1) >> shift) - 3);
}

SpareRoom::Room SpareRoom::take(uint8_t grade) {
  if (grade >= by_grade_.size() || by_grade_[grade].empty())
    return std::make_unique_for_overwrite<std::byte[]>(bytes_in(grade));  // NOLINT(modernize-avoid-c-arrays)
  Room room = std::move(by_grade_[grade].back());
  by_grade_[grade].pop_back();
  bytes_ -= bytes_in(grade);
  return room;
}

void SpareRoom::give(uint8_t grade, Room room) {
  constexpr size_t most_bytes = size_t{8} << 20U;
  if (!room || bytes_ + bytes_in(grade) > most_bytes) return;
  if (grade >= by_grade_.size()) by_grade_.resize(size_t{grade} + 1);
  by_grade_[grade].push_back(std::move(room));
  bytes_ += bytes_in(grade);
}

uint8_t Rows::roomy_grade(uint32_t size) const {
  constexpr size_t likely_arrivals = 3;
  return SpareRoom::grade_for((size + likely_arrivals) * stride_);
}

void Rows::grow_to(uint32_t size, SpareRoom& spare) {
  if (size_t{size} * stride_ > SpareRoom::bytes_in(grade_)) {
    const uint8_t grade = roomy_grade(size);
    SpareRoom::Room room = spare.take(grade);
    if (size_ != 0) std::memcpy(room.get(), bytes_.get(), bytes().size());
    spare.give(std::exchange(grade_, grade), std::exchange(bytes_, std::move(room)));
  }
  size_ = size;
}

void Rows::assign(const Rows& other, SpareRoom& spare) {
  // Shrinking too, or every region that an army has crossed would stay as large as the army.
  if (other.bytes().size() > SpareRoom::bytes_in(grade_) || roomy_grade(other.size_) + 2 < grade_) release(spare);
  grow_to(other.size_, spare);
  std::memcpy(bytes_.get(), other.bytes_.get(), other.bytes().size());
}

void Rows::erase(std::span<const uint32_t> ranks) {
  for (uint32_t nth = 0; nth < ranks.size(); ++nth) {
    const uint32_t first = ranks[nth] + 1;
    const uint32_t end = nth + 1 < ranks.size() ? ranks[nth + 1] : size_;
    if (first == end) continue;
    std::memmove(static_cast<void*>(&(*this)[first - nth - 1]), &(*this)[first], size_t{end - first} * stride_);
  }
  size_ -= static_cast<uint32_t>(ranks.size());
}

void Rows::release(SpareRoom& spare) {
  spare.give(std::exchange(grade_, 0), std::move(bytes_));
  size_ = 0;
}

}  // namespace myriad
