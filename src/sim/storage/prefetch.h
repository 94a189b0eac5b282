// For loops that know what they will read next, where the processor cannot guess it.
#pragma once

#include <cstddef>
#include <span>

namespace myriad {

inline void prefetch_bytes(std::span<const std::byte> bytes) {
  constexpr size_t cache_line = 64;
  for (size_t at = 0; at < bytes.size(); at += cache_line) {
    __builtin_prefetch(&bytes[at]);
    asm volatile("");  // Or GCC finds that the loop has no effect, and removes it.
  }
}

template <class T>
void prefetch_all(const T& object) {
  prefetch_bytes(std::as_bytes(std::span(&object, 1)));
}

inline constexpr size_t most_prefetched = 128;

// For a table that is about to be read in no order. A large one would mostly be fetched in vain.
template <class Table>
void prefetch_if_small(const Table& table) {
  if (table.size() <= most_prefetched) prefetch_bytes(std::as_bytes(std::span(table)));
}

}  // namespace myriad
