// Hashing with the same bits on every target. Saved worlds and pinned tests depend on these exact functions.
#pragma once

#include <cstdint>
#include <string_view>

namespace myriad {

// A bijection that spreads every input bit over the whole word.
constexpr uint64_t scramble(uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
  return value ^ (value >> 31U);
}

// Folds one more value into a hash.
constexpr uint64_t hash_step(uint64_t state, uint64_t value) { return scramble(state + 0x9e3779b97f4a7c15ULL) ^ value; }

// Order matters. Signed values are sign-extended, so a value hashes alike at any width.
template <class... Values>
constexpr uint64_t hash_of(Values... values) {
  uint64_t state = 0;
  ((state = hash_step(state, static_cast<uint64_t>(values))), ...);
  return scramble(state);
}

// Of a string's bytes.
constexpr uint64_t hash_text(std::string_view text) {
  uint64_t state = text.size();
  for (const char letter : text) state = hash_step(state, static_cast<unsigned char>(letter));
  return scramble(state);
}

}  // namespace myriad
