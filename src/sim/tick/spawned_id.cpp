#include "sim/tick/spawned_id.h"

#include <array>
#include <utility>

#include "myriad/detail/ids.h"
#include "schema/sip_hash.h"

namespace myriad {
namespace {

// One creator's spawns of 2^16 ticks, up to 2^4 on each, are shuffled within one block of ids. So each costs a client
// 20 bits instead of 64.
constexpr uint32_t tick_bits = 16;
constexpr uint32_t ordinal_bits = 4;
constexpr uint32_t half_bits = (tick_bits + ordinal_bits) / 2;
constexpr uint64_t shuffle_rounds = 8;

// Like MailFilter's inputs, it is a removal from a sender that no entity or service can be.
constexpr Id sets_id_key{(uint64_t{1} << 41U) + 2};

constexpr uint64_t low_bits(uint64_t value, uint32_t count) { return value & ((uint64_t{1} << count) - 1); }

}  // namespace

Id spawned_id(uint64_t key, Id creator, Tick tick, uint32_t ordinal) {
  if (key == 0) return derive_id(creator, tick, ordinal);
  const uint64_t block =
      sip_hash({key, 0}, std::array{raw(creator), tick >> tick_bits, uint64_t{ordinal >> ordinal_bits}});
  const uint64_t place = low_bits(tick, tick_bits) << ordinal_bits | low_bits(ordinal, ordinal_bits);
  // A Feistel network, so that no two places get the same id.
  uint64_t left = place >> half_bits;
  uint64_t right = low_bits(place, half_bits);
  for (uint64_t round = 0; round < shuffle_rounds; ++round) {
    const uint64_t mask = low_bits(sip_hash({key, block}, std::array{round << half_bits | right}), half_bits);
    left = std::exchange(right, left ^ mask);
  }
  return Id{uint64_t{1} << 63U | block >> (2 * half_bits + 2) << 2 * half_bits | left << half_bits | right};
}

Input id_key_input(uint64_t key) { return {{sets_id_key, 0, Value::of(Removal{}), {}, 0}, {Id{key}}}; }

uint64_t take_id_key(std::vector<Input>& inputs, uint64_t present_key) {
  std::erase_if(inputs, [&](const Input& input) {
    if (input.sender == sets_id_key) present_key = input.to.empty() ? 0 : raw(input.to.front());
    return input.sender == sets_id_key;
  });
  return present_key;
}

}  // namespace myriad
