#include "sim/storage/rows.h"

#include <bit>
#include <cstring>
#include <utility>

namespace myriad {

uint8_t BufferPool::size_class_for(size_t bytes) {
  const auto shift = static_cast<size_t>(std::bit_width((bytes - 1) >> 3U));
  return static_cast<uint8_t>(4 * shift + ((bytes - 1) >> shift) - 3);
}

BufferPool::Buffer BufferPool::take(uint8_t size_class) {
  if (size_class >= by_size_class_.size() || by_size_class_[size_class].empty())
    return std::make_unique_for_overwrite<std::byte[]>(bytes_in(size_class));  // NOLINT(modernize-avoid-c-arrays)
  Buffer buffer = std::move(by_size_class_[size_class].back());
  by_size_class_[size_class].pop_back();
  bytes_ -= bytes_in(size_class);
  return buffer;
}

void BufferPool::give(uint8_t size_class, Buffer buffer) {
  constexpr size_t most_bytes = size_t{8} << 20U;
  if (!buffer || bytes_ + bytes_in(size_class) > most_bytes) return;
  if (size_class >= by_size_class_.size()) by_size_class_.resize(size_t{size_class} + 1);
  by_size_class_[size_class].push_back(std::move(buffer));
  bytes_ += bytes_in(size_class);
}

uint8_t Rows::size_class_with_slack(uint32_t size) const {
  constexpr size_t likely_arrivals = 3;
  return BufferPool::size_class_for((size + likely_arrivals) * stride_);
}

void Rows::grow_to(uint32_t size, BufferPool& pool) {
  if (size_t{size} * stride_ > BufferPool::bytes_in(size_class_)) {
    const uint8_t size_class = size_class_with_slack(size);
    BufferPool::Buffer buffer = pool.take(size_class);
    if (size_ != 0) std::memcpy(buffer.get(), bytes_.get(), bytes().size());
    pool.give(std::exchange(size_class_, size_class), std::exchange(bytes_, std::move(buffer)));
  }
  size_ = size;
}

void Rows::assign(const Rows& other, BufferPool& pool) {
  // Shrinking too, or every region that an army has crossed would stay as large as the army.
  if (other.bytes().size() > BufferPool::bytes_in(size_class_) || size_class_with_slack(other.size_) + 2 < size_class_)
    release(pool);
  grow_to(other.size_, pool);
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

void Rows::release(BufferPool& pool) {
  pool.give(std::exchange(size_class_, 0), std::move(bytes_));
  size_ = 0;
}

}  // namespace myriad
