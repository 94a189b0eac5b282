// SipHash-2-4, for a hash that must not give its key away. `hash_of` can be run backwards, and the core links no
// library of cryptography, since it also compiles to WebAssembly.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace myriad {

// Of the words' little-endian bytes.
constexpr uint64_t sip_hash(std::array<uint64_t, 2> key, std::span<const uint64_t> words) {
  uint64_t a = key[0] ^ 0x736f6d6570736575ULL;
  uint64_t b = key[1] ^ 0x646f72616e646f6dULL;
  uint64_t c = key[0] ^ 0x6c7967656e657261ULL;
  uint64_t d = key[1] ^ 0x7465646279746573ULL;
  const auto mix = [&](int rounds) {
    for (; rounds > 0; --rounds) {
      a += b;
      b = std::rotl(b, 13) ^ a;
      c += d;
      d = std::rotl(d, 16) ^ c;
      a = std::rotl(a, 32) + d;
      d = std::rotl(d, 21) ^ a;
      c += b;
      b = std::rotl(b, 17) ^ c;
      c = std::rotl(c, 32);
    }
  };
  const auto absorb = [&](uint64_t word) {
    d ^= word;
    mix(2);
    a ^= word;
  };
  for (const uint64_t word : words) absorb(word);
  absorb(uint64_t{words.size_bytes()} << 56U);
  c ^= 0xffU;
  mix(4);
  return a ^ b ^ c ^ d;
}

}  // namespace myriad
